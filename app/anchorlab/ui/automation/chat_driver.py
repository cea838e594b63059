"""A scenario's steps on a native window's real controls, and what those controls hold."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtWidgets import QAbstractButton

from anchorlab.sim.actions import Action, Join, Say, Start, Type
from anchorlab.ui.automation.qt_input import click, type_text, visible_texts
from anchorlab.ui.surfaces.avatar.window import AvatarWindow
from anchorlab.ui.surfaces.window import Unreachable, settle
from anchorlab.viewmodel.view import Control, Shown, SurfaceView

if TYPE_CHECKING:
    from anchorlab.ui.surfaces.chat.shell import ConversationWindow


def perform(window: ConversationWindow, action: Action) -> None:
    view = window.view
    assert view is not None
    settle()
    if isinstance(action, Type | Say):
        type_text(window.composer.field, action.text)
        if isinstance(action, Say):
            click(window.composer.send)
    elif isinstance(action, Start | Join):
        _choose(window, view, action)
    elif control := view.control_for(action):
        _press(window, view, control)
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
    if window.panel != panel:
        toggled = panel or window.panel
        _click(window, f"toggle-{toggled}", *["open-by-id"] * (toggled == "picker"))


def _choose(window: ConversationWindow, view: SurfaceView, action: Start | Join) -> None:
    listed = view.control_for(action) if isinstance(action, Join) else None
    if view.conversation and not (listed and window.wide):
        _open(window, "picker")
    if listed:
        listing = window.conversations if window.wide or window.picker is None else window.picker.list
        settle()
        index = listing.index_of(listed.id)
        listing.scrollTo(index)
        click(listing.viewport(), listing.visualRect(index).center())
        return
    assert window.picker is not None
    form = window.picker.form
    type_text(form.agent, action.agent)
    type_text(form.conversation, action.conversation)
    click(form.start if isinstance(action, Start) else form.join)


def _press(window: ConversationWindow, view: SurfaceView, control: Control) -> None:
    """Open what holds the control, press it, and leave the window as it was found."""
    found_at = window.panel
    row = next((row for row in window.thread_view.rows if any(c.id == control.id for c in row.controls)), None)
    if row is None and control is not view.composer.stop:
        _open(window, "details")
        while not _button(window, control.id) and (more := _button(window, "more-facts")):
            click(more)
    elif row and not (window.thread_view.isHidden() and _button(window, control.id)):
        if window.thread_view.isHidden():
            _open(window, "transcript" if _button(window, "toggle-transcript") else "")
        settle()
        window.thread_view.reveal(row.id)
    _click(window, control.id)
    _open(window, found_at)


def read(window: ConversationWindow) -> Shown:
    """Rows that are scrolled out of view have no widget, and are read from the thread's list."""
    view, thread = window.view, window.thread_view
    assert view is not None
    settle()

    def texts(kind: str) -> tuple[str, ...]:
        widgets = thread.widgets if thread.isVisible() else {}
        rows = (row for row in thread.rows if row.kind == kind)
        return tuple(widgets[row.id].bubble.text if row.id in widgets else row.text for row in rows)

    connection = window.header.connection.badge
    shown = Shown(
        live=view.live and connection == view.connection,
        conversation=view.conversation if window.header.anchor.badge else "",
        messages=texts("message"),
        streaming="".join(texts("streaming")),
        outbox=texts("outbox"),
        refused=texts("refused"),
        draft=window.composer.field.text(),
        error=view.error,
        can_stop=not window.composer.stop.isHidden(),
        caught_up_by=view.caught_up_by,
        texts=tuple(filter(None, visible_texts(window))),
    )
    if not isinstance(window, AvatarWindow):
        return shown
    streaming = shown.streaming if window.scene.isHidden() else window.card.streaming
    return replace(shown, streaming=streaming, speaking=None if view.asleep else window.speaking)
