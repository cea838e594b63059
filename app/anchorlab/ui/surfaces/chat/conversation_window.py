"""The window that the desktop chat and the avatar share: header, picker, thread, memory, composer and lock screen."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QPushButton, QWidget

from anchorlab.agents.profile import AgentProfile
from anchorlab.pictures import PictureFile
from anchorlab.sim.actions import AddPicture, Join, Leave, LoadPicture, Lock, Say, Search, Start, Type
from anchorlab.ui.surfaces.chat.attachments import offers_pictures, sources_in
from anchorlab.ui.surfaces.chat.composer import Composer
from anchorlab.ui.surfaces.chat.context import RowContext
from anchorlab.ui.surfaces.chat.conversations import ConversationBrowser
from anchorlab.ui.surfaces.chat.details import Details
from anchorlab.ui.surfaces.chat.header import Banners, Header, toggle
from anchorlab.ui.surfaces.chat.lock_screen import LockScreen
from anchorlab.ui.surfaces.chat.picker import Picker, by_id_toggle
from anchorlab.ui.surfaces.chat.sheets import PictureSheet, PromptSheet, Sheet
from anchorlab.ui.surfaces.chat.thread import ThreadView
from anchorlab.ui.surfaces.window import SurfaceWindow
from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import STRETCH, column, discard, row, rule
from anchorlab.ui.widgets.notice import NoticeCard
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import labels
from anchorlab.viewmodel.view import Badge, Control, PictureView, SurfaceView
from anchorlab.viewmodel.visible_text import WIDE_PX

if TYPE_CHECKING:
    from anchorlab.sim.session import Session

SIDEBAR_PX, DETAILS_PX, UNDER_PICKER_PX = 200, 236, 124
COPIED_MS = 1500


class ConversationWindow(SurfaceWindow):
    """The base of the native surfaces' windows.

    With a `scene`, that takes the thread's place, and the thread is a transcript behind a toggle.
    """

    def __init__(self, name: str, session: Session, look: Look, *, scene: QWidget | None = None) -> None:
        super().__init__(name, session, look)
        self.view: SurfaceView | None = None
        self.panel = ""  # picker, by-id, details or transcript
        self.picker: Picker | None = None  # like the details and the lock screen, made when it is first shown
        self._details: Details | None = None
        self._lock_screen: LockScreen | None = None
        self._sheet: Sheet | None = None
        self._scene = scene
        self._laid_out: object = None
        self._last_start: Control | None = None
        show_memory = partial(self.show_panel, "details")
        self.context = RowContext(look, self.press, show_memory, self.picture_bytes, self._enlarge, self._copy)
        self.header, self.composer = Header(look, self.press), Composer(self.context)
        self.browser = ConversationBrowser(name, look, self.press)
        self.conversations = self.browser.list
        self.thread_view = ThreadView(self.context)
        self._banners, self._notice = Banners(look), NoticeCard(look)
        self._caught_up = Pill(look, name="caught-up", flat=True)
        self._by_id = by_id_toggle(look)
        self._transcript = toggle(look, "transcript", labels(look)["transcript"], "chat")
        self._toggles = {
            self.header.picker: "picker",
            self._by_id: "by-id",
            self.header.details: "details",
            self._transcript: "transcript",
        }
        self._assemble()
        self._connect()

    def _assemble(self) -> None:
        self._sidebar, self._side_rule, self._body = QWidget(), rule(upright=True), QWidget()
        set_ground(self._sidebar, "sunken")
        self._sidebar.setFixedWidth(SIDEBAR_PX)
        listing = column(self.browser, row(self._by_id, STRETCH, margins=(12, 0, 9, 0)), margins=(0, 4, 0, 18))
        self._sidebar.setLayout(row(listing, rule(upright=True), spacing=0))
        self._centre = column(*filter(None, [self._scene]), self.thread_view, self._notice, spacing=0)
        self._pages = row(self._centre, self._side_rule, spacing=0)
        writing = row(self._transcript, self.composer, spacing=4)
        foot = column(row(STRETCH, self._caught_up, STRETCH), writing, spacing=5, margins=(12, 4, 12, 12))
        main = column(self.header, self._banners, self._pages, foot, spacing=0)
        main.setStretchFactor(self._pages, 1)
        self._body.setLayout(row(self._sidebar, main, spacing=0))
        self._screens = column(self._body)
        self.setLayout(self._screens)
        self.setAcceptDrops(True)
        self.composer.field.setFocus()

    def _connect(self) -> None:
        self.composer.typed.connect(self._type)
        self.composer.said.connect(self._say)
        self.composer.picture_added.connect(self._add_picture)
        self.thread_view.scrolled.connect(self._load_pictures_in_view)
        for button, panel in self._toggles.items():
            button.clicked.connect(partial(self._toggle, panel))
        keys: dict[str, Callable[[], None]] = {
            "Ctrl+K": partial(self._toggle, "by-id"),
            "Ctrl+M": partial(self._toggle, "details"),
            "Ctrl+N": self._start_new,
            "Ctrl+F": self._focus_search,
            "Ctrl+L": partial(self.press, Control("lock", "", (Lock(self.name),))),
        }
        inside = Qt.ShortcutContext.WidgetWithChildrenShortcut
        QShortcut(QKeySequence("Esc"), self, self._escape, context=inside)
        for key, act in keys.items():  # on the body, so that a sheet or the lock screen turns them off
            QShortcut(QKeySequence(key), self._body, act, context=inside)

    @property
    def wide(self) -> bool:
        return self._scene is None and self.width() >= WIDE_PX

    def agent_of(self, agent: str) -> AgentProfile:
        name = self.view.agent_name if self.view and self.view.agent == agent else ""
        return self.session.world.profiles.get(agent) or AgentProfile(agent, name)

    # What a person does

    def press(self, control: Control) -> None:
        if any(isinstance(action, Start | Join | Leave) for action in control.actions):
            self.composer.picture_loader.finish()  # or they would join another conversation's draft
        if (self.view and self.view.inert) or control is self._last_start:
            return
        if control.prompt:
            self._show_sheet(PromptSheet(self.look, control.prompt, partial(self._accept, control), self._close_sheet))
            return
        super().press(control)
        if any(isinstance(action, Start) for action in control.actions):
            self._last_start = control  # until the next view, its button would start the same conversation again
        chooses = (isinstance(action, Join | Start) and action.surface == self.name for action in control.actions)
        if any(chooses) or not control.actions:
            self.show_panel("")

    def show_panel(self, panel: str) -> None:
        self.panel = panel
        self._redraw()
        (self.picker.form.conversation if self.picker and panel == "by-id" else self.composer.field).setFocus()

    def focusNextPrevChild(self, forward: bool) -> bool:
        self.thread_view.order_tab_stops()
        return super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(
            offers_pictures(event.mimeData()) and self.composer.attach.isEnabled() and self._body.isVisible()
        )

    def dropEvent(self, event: QDropEvent) -> None:
        self.composer.add_pictures(sources_in(event.mimeData()))
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the file manager delete the file
        event.accept()

    def _toggle(self, panel: str) -> None:
        is_open = self.panel == panel or (panel, self.panel) == ("picker", "by-id")
        self.show_panel("" if is_open else panel)

    def _escape(self) -> None:
        if self._sheet:
            self._close_sheet()
        elif self.view is None or self.view.lock:
            return
        elif self.view.search and self.view.search.query:
            self.press(Control("search", "", (Search(self.name, ""),)))
        elif self.panel:
            self.show_panel("")
        elif self.view.composer.stop:
            self.press(self.view.composer.stop)

    def _start_new(self) -> None:
        if self.view and self.view.groups:
            groups = self.view.groups
            self.press(next((group for group in groups if group.agent == self.view.agent), groups[0]).start)

    def _focus_search(self) -> None:
        if not self.wide:
            self.show_panel("picker")
        (self.browser if self.wide or self.picker is None else self.picker.browser).search.setFocus()

    def _type(self, text: str) -> None:
        if self.panel in ("picker", "by-id"):  # nobody should write into a conversation that the list covers
            self.show_panel("")
        self.session.act(Type(self.name, text))

    def _say(self, text: str) -> None:
        self.session.act(Say(self.name, text))
        self.thread_view.follow()

    def _copy(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        note = Pill(self.look, Badge(labels(self.look)["copied"], "ok", "check"), name="copied")
        note.setParent(self)
        note.resize(note.sizeHint())
        above_composer = self.composer.mapTo(self, self.composer.rect().topLeft())
        note.move(above_composer.x() + (self.composer.width() - note.width()) // 2, above_composer.y() - 32)
        note.show()
        QTimer.singleShot(COPIED_MS, note, note.deleteLater)

    # Pictures

    def _add_picture(self, file: PictureFile) -> None:
        self.session.act(AddPicture(self.name, file))

    def _load_pictures_in_view(self) -> None:
        """Ask for the visible pictures whose bytes are missing.

        A surface holds only so many pictures, and asks again for one that is scrolled back to.
        """
        in_view = (picture for widget in self.thread_view.widgets.values() for picture in widget.row.pictures)
        for picture_id in dict.fromkeys(picture.id for picture in in_view if picture.absent):
            self.press(Control("load-picture", "", (LoadPicture(self.name, picture_id),)))

    def _enlarge(self, picture: PictureView) -> None:
        if picture.ready:
            self._show_sheet(PictureSheet(self.context, picture, self._close_sheet))
        elif picture.absent:
            self._load_pictures_in_view()

    # Sheets

    def _show_sheet(self, sheet: Sheet) -> None:
        self._close_sheet()
        self._sheet = sheet
        self._body.setEnabled(False)
        sheet.setParent(self)
        sheet.setGeometry(self.rect())
        sheet.show()
        sheet.setFocus()

    def _close_sheet(self) -> None:
        if self._sheet:
            discard(self._sheet)
            self._sheet = None
            self._body.setEnabled(True)
            self.composer.field.setFocus()

    def _accept(self, control: Control, text: str) -> None:
        self._close_sheet()
        self.press(replace(control, actions=control.answered(text), prompt=None))

    # Drawing

    def draw(self, view: SurfaceView, now_ms: int) -> None:
        if view is self.view:
            return
        last, self.view, self._last_start = self.view, view, None
        if last and (last.agent, last.conversation, last.inert, last.lock) != (
            view.agent,
            view.conversation,
            view.inert,
            view.lock,
        ):
            self._close_sheet()  # its answer would act on something other than what it asked about
        if last and ((last.conversation and not view.conversation) or view.lock):
            self.panel = ""
        self.composer.draw(view.composer)
        self._redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._sheet:
            self._sheet.setGeometry(self.rect())
        self._redraw()

    def _redraw(self) -> None:
        if (view := self.view) is None:
            return
        self.context.tone, self.context.agent, self.context.inert = view.tone, self.agent_of(view.agent), view.inert
        self.thread_view.draw(view)
        # A token changes nothing but the thread.
        source = (replace(view, messages=(), tail=()), bool(view.tail), self.panel, self.width())
        if source != self._laid_out:
            self._laid_out = source
            self._draw_frame(view)
            self._draw_pages(view)
            self._draw_lock_screen(view)
            self._disable_if_inert(view)

    def _draw_frame(self, view: SurfaceView) -> None:
        self.header.draw(view, wide=self.wide, width_px=self.width() - SIDEBAR_PX if self.wide else self.width())
        self._banners.draw(view.banners)
        self._caught_up.draw(Badge(view.caught_up, icon="retry") if view.caught_up else None)
        self._transcript.setVisible(self._scene is not None and bool(view.conversation))
        self._sidebar.setVisible(self.wide)
        if self.wide:
            self.browser.draw(view)
        for button, panel in self._toggles.items():
            button.setChecked(self.panel == panel)

    def _make_picker(self) -> Picker:
        picker = Picker(self.name, self.look, self.press)
        picker.by_id.clicked.connect(lambda checked: self.show_panel("by-id" if checked else "picker"))
        self._centre.insertWidget(0, picker)
        return picker

    def _draw_pages(self, view: SurfaceView) -> None:
        is_picking = self.panel in ("picker", "by-id") or not view.conversation
        has_details = self.panel == "details" and not is_picking
        if is_picking:
            self.picker = self.picker or self._make_picker()
            self.picker.draw(view, wide=self.wide, by_id=self.panel == "by-id")
        if has_details:
            if self._details is None:
                self._details = Details(self.look, self.press)
                self._pages.addWidget(self._details)
            self._details.setFixedWidth(DETAILS_PX if self.wide else self.width())
            self._details.draw(view)
        self._notice.draw(view.notice)
        centre: QWidget | None = self._notice if view.notice else self.thread_view
        if is_picking or (has_details and not self.wide):
            centre = self.picker if is_picking else None
        elif self._scene and self.panel != "transcript":
            centre = self._scene
        shown = [centre, self._details if has_details else None, self._side_rule if has_details and centre else None]
        if not view.conversation and view.tail:  # what was refused, or still waits, has no other place
            shown.append(self.thread_view)
        self.thread_view.setMaximumHeight(UNDER_PICKER_PX if is_picking else self.maximumHeight())
        pages = (self._scene, self.thread_view, self._notice, self.picker, self._details, self._side_rule)
        for page in filter(None, pages):
            if page not in shown:
                page.hide()
        for page in filter(None, shown):
            page.show()

    def _draw_lock_screen(self, view: SurfaceView) -> None:
        if view.lock and self._lock_screen is None:
            self._body.hide()
            self._lock_screen = LockScreen(self.context, self.agent_of)
            self._lock_screen.draw(view.lock)
            self._screens.addWidget(self._lock_screen)
            self._lock_screen.show()
            self._lock_screen.setFocus()
        elif view.lock and self._lock_screen:
            self._lock_screen.draw(view.lock)
        elif self._lock_screen:
            discard(self._lock_screen)
            self._lock_screen = None
            self._body.show()
            self.composer.field.setFocus()

    def _disable_if_inert(self, view: SurfaceView) -> None:
        """Disable the controls of a sleeping or rewound surface. The thread can still be scrolled and copied from."""
        rows_buttons = (button for button in self._body.findChildren(QPushButton) if button.property("acts"))
        for part in filter(None, (self._sidebar, self.picker, self._details, self._lock_screen, *rows_buttons)):
            part.setDisabled(view.inert)
