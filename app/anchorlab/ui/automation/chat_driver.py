"""Does a scenario's steps through a native window's real controls."""

from PySide6.QtWidgets import QAbstractButton, QLineEdit

from anchorlab.sim.actions import Action, AddPicture, Join, Rename, Say, Search, Start, Type
from anchorlab.ui.automation.qt_input import click, drop, type_text
from anchorlab.ui.surfaces.chat.conversation_window import ConversationWindow
from anchorlab.ui.surfaces.chat.conversations import ConversationBrowser
from anchorlab.ui.surfaces.window import Unreachable, settle
from anchorlab.viewmodel.view import Control, SurfaceView


def perform(window: ConversationWindow, action: Action) -> None:
    view = window.view
    assert view is not None
    settle()
    if isinstance(action, Type | Say):
        type_text(window.composer.field, action.text)
        if isinstance(action, Say):
            click(window.composer.send)
    elif isinstance(action, AddPicture):
        drop(window, action.file.picture.media_type, action.file.data)
        window.composer.picture_loader.finish()
    elif isinstance(action, Search):
        found_at = window.panel
        type_text(_browser(window, view).search, action.text)
        _open(window, found_at)
    elif isinstance(action, Start | Join):
        _choose(window, view, action)
    elif control := view.control_for(action):
        _press(window, view, control, action.title if isinstance(action, Rename) else "")
    else:
        raise Unreachable("the window has no control for this step")


def _button(window: ConversationWindow, *names: str) -> QAbstractButton | None:
    buttons = window.findChildren(QAbstractButton)
    return next((button for button in buttons if button.objectName() in names and button.isVisible()), None)


def _click(window: ConversationWindow, *names: str) -> None:
    if (button := _button(window, *names)) is None:
        raise Unreachable(f'the window shows no control "{names[0]}"')
    click(button)


def _open(window: ConversationWindow, panel: str) -> None:
    """Press the toggle of that panel, or of the one that is open if `panel` is empty."""
    if window.panel == panel:
        return
    if panel == "by-id" and _button(window, "open-by-id") is None:
        _open(window, "picker")
    toggled = panel or window.panel
    _click(window, "open-by-id" if toggled == "by-id" else f"toggle-{toggled}")


def _browser(window: ConversationWindow, view: SurfaceView) -> ConversationBrowser:
    """Bring the list into view."""
    if not window.wide and view.conversation:
        _open(window, "picker")
    settle()
    return window.browser if window.wide or window.picker is None else window.picker.browser


def _choose(window: ConversationWindow, view: SurfaceView, action: Start | Join) -> None:
    if isinstance(action, Join) and (listed := view.control_for(action)):
        listing = _browser(window, view).list
        index = listing.index_of(listed.id)
        listing.scrollTo(index)
        click(listing.viewport(), listing.visualRect(index).center())
        return
    _open(window, "by-id")
    assert window.picker is not None
    form = window.picker.form
    type_text(form.agent, action.agent)
    type_text(form.conversation, action.conversation)
    click(form.start if isinstance(action, Start) else form.join)


def _bring_into_view(window: ConversationWindow, view: SurfaceView, control: Control) -> None:
    thread = window.thread_view
    row = next((row for row in thread.rows if any(each.id == control.id for each in row.all_controls)), None)
    if view.lock or (_button(window, control.id) and (row is None or thread.isHidden())):
        return
    if row is None:
        _open(window, "details")
        while not _button(window, control.id) and (more := _button(window, "more-facts")):
            click(more)
        return
    if thread.isHidden():
        _open(window, "transcript" if _button(window, "toggle-transcript") else "")
    settle()
    thread.reveal(row.id, control.id)


def _press(window: ConversationWindow, view: SurfaceView, control: Control, answer: str) -> None:
    """Open what holds the control, press it, answer its prompt, and leave the window as it was found."""
    found_at = window.panel
    _bring_into_view(window, view, control)
    _click(window, control.id)
    if control.prompt:
        for field in window.findChildren(QLineEdit, "prompt-text"):
            if field.isVisible():
                type_text(field, answer)
        _click(window, "prompt-accept")
    _open(window, found_at)
