"""The window that the desktop chat and the avatar share: header, picker, thread, memory and composer."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QWidget

from anchorlab.agents.profile import AgentProfile
from anchorlab.sim.actions import Join, Say, Start, Type
from anchorlab.ui.surfaces.chat.composer import Composer
from anchorlab.ui.surfaces.chat.conversations import ConversationList
from anchorlab.ui.surfaces.chat.details import Details
from anchorlab.ui.surfaces.chat.header import Banners, Header, toggle
from anchorlab.ui.surfaces.chat.picker import Picker
from anchorlab.ui.surfaces.chat.row import Footer, RowContext
from anchorlab.ui.surfaces.chat.thread import ThreadView
from anchorlab.ui.surfaces.window import SurfaceWindow
from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import STRETCH, Button, column, row, rule
from anchorlab.ui.widgets.notice import NoticeCard
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import labels
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Badge, Control, MessageView, SurfaceView

if TYPE_CHECKING:
    from anchorlab.sim.session import Session

WIDE_PX = 620
SIDEBAR_PX, DETAILS_PX, UNDER_PICKER_PX = 200, 236, 124


class ConversationWindow(SurfaceWindow):
    """With a `scene`, that takes the thread's place, and the thread is a transcript behind a toggle."""

    def __init__(self, name: str, session: Session, look: Look, *, scene: QWidget | None = None) -> None:
        super().__init__(name, session, look)
        words = labels(look)
        self.view: SurfaceView | None = None
        self.panel = ""  # picker, details or transcript
        self.picker: Picker | None = None  # like the details, made when it is first shown
        self._details: Details | None = None
        self._scene = scene
        self._laid_out: object = None
        self._context = RowContext(look, self.press, partial(self.show_panel, "details"))
        self.header = Header(look, self.press)
        self.composer = Composer(look, self.press)
        self.conversations = ConversationList(look, self.press)
        self.thread_view = ThreadView(self._context)
        self._banners, self._notice = Banners(look), NoticeCard(look)
        self._caught_up = Pill(look, name="caught-up", flat=True)
        self._attention = Footer(self, self._context)
        self._by_id = Button(look, "open-by-id", words["new-or-open"], "folder", "quiet")
        self._by_id.setCheckable(True)
        self._transcript = toggle(look, "transcript", words["transcript"], "chat")
        self._toggles = {
            self.header.picker: "picker",
            self._by_id: "picker",
            self.header.details: "details",
            self._transcript: "transcript",
        }
        self._assemble()
        self._connect()

    def _assemble(self) -> None:
        self._sidebar, self._side_rule = QWidget(), rule(upright=True)
        set_ground(self._sidebar, "sunken")
        self._sidebar.setFixedWidth(SIDEBAR_PX)
        listing = column(self.conversations, row(self._by_id, STRETCH, margins=(12, 0, 9, 0)), margins=(0, 4, 0, 18))
        self._sidebar.setLayout(row(listing, rule(upright=True), spacing=0))
        self._centre = column(*filter(None, [self._scene]), self.thread_view, self._notice, spacing=0)
        self._pages = row(self._centre, self._side_rule, spacing=0)
        foot = column(
            row(STRETCH, self._attention, STRETCH),
            row(STRETCH, self._caught_up, STRETCH),
            row(self._transcript, self.composer, spacing=4),
            spacing=5,
            margins=(12, 4, 12, 12),
        )
        main = column(self.header, self._banners, self._pages, foot, spacing=0)
        main.setStretchFactor(self._pages, 1)
        self.setLayout(row(self._sidebar, main, spacing=0))
        self.composer.field.setFocus()

    def _connect(self) -> None:
        self.composer.typed.connect(self._type)
        self.composer.said.connect(self._say)
        for button, panel in self._toggles.items():
            button.clicked.connect(partial(self._toggle, panel))
        keys: dict[str, Callable[[], None]] = {
            "Esc": self._escape,
            "Ctrl+K": partial(self._toggle, "picker"),
            "Ctrl+M": partial(self._toggle, "details"),
            "Ctrl+N": self._start_new,
        }
        for key, act in keys.items():
            QShortcut(QKeySequence(key), self, act, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)

    @property
    def wide(self) -> bool:
        return self._scene is None and self.width() >= WIDE_PX

    # What a person does

    def press(self, control: Control) -> None:
        super().press(control)
        if any(isinstance(action, Join | Start) and action.surface == self.name for action in control.actions):
            self.show_panel("")

    def show_panel(self, panel: str) -> None:
        self.panel = panel
        self._redraw()
        (self.picker.form.conversation if self.picker and panel == "picker" else self.composer.field).setFocus()

    def focusNextPrevChild(self, forward: bool) -> bool:
        self.thread_view.order_tab_stops()
        return super().focusNextPrevChild(forward)

    def _toggle(self, panel: str) -> None:
        self.show_panel("" if self.panel == panel else panel)

    def _escape(self) -> None:
        if self.panel:
            self.show_panel("")
        elif self.view and self.view.composer.stop:
            self.press(self.view.composer.stop)

    def _start_new(self) -> None:
        if self.view and self.view.groups:
            groups = self.view.groups
            self.press(next((group for group in groups if group.agent == self.view.agent), groups[0]).start)

    def _type(self, text: str) -> None:
        self.session.act(Type(self.name, text))

    def _say(self, text: str) -> None:
        self.session.act(Say(self.name, text))
        self.thread_view.follow()

    # Drawing

    def draw(self, view: SurfaceView, now_ms: int) -> None:
        if view is not self.view:
            self.view = view
            self.composer.draw(view.composer)
            self._redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def _redraw(self) -> None:
        if (view := self.view) is None:
            return
        self._context.tone = view.tone
        self._context.agent = self.session.world.profiles.get(view.agent) or AgentProfile(view.agent, view.agent_name)
        self.thread_view.draw(view)
        last = (view.tail or view.messages or (None,))[-1]
        urgent = last if last and last.kind in ("ending", "outbox", "refused") else None
        # A token changes nothing but the thread.
        source = (replace(view, messages=(), tail=()), bool(view.tail), urgent, self.panel, self.width())
        if source != self._laid_out:
            self._laid_out = source
            self._draw_frame(view)
            self._draw_pages(view)
            self._draw_attention(urgent if self.thread_view.isHidden() else None)

    def _draw_frame(self, view: SurfaceView) -> None:
        self.header.draw(view, wide=self.wide)
        self._banners.draw(view.banners)
        self._caught_up.draw(Badge(view.caught_up, icon="retry") if view.caught_up else None)
        self._transcript.setVisible(self._scene is not None and bool(view.conversation))
        self._sidebar.setVisible(self.wide)
        if self.wide:
            self.conversations.draw(view.groups)
        for button, panel in self._toggles.items():
            button.setChecked(self.panel == panel)

    def _draw_pages(self, view: SurfaceView) -> None:
        is_picking = self.panel == "picker" or not view.conversation
        has_details = self.panel == "details" and not is_picking
        if is_picking:
            if self.picker is None:
                self.picker = Picker(self.name, self.look, self.press)
                self._centre.insertWidget(0, self.picker)
            self.picker.draw(view, wide=self.wide)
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

    def _draw_attention(self, urgent: MessageView | None) -> None:
        """With the thread out of view, a message that waits, was refused or got no reply must still be seen."""
        self._attention.setVisible(urgent is not None)
        if urgent:
            self._attention.draw(replace(urgent, meta=one_line(urgent.text, 40) or urgent.meta))
            self._attention.setMinimumSize(0, 0)
            self._attention.setMaximumSize(self.size())
            self._attention.fit(self.width() - SIDEBAR_PX * self.wide - 24, 0.5)
            self._attention.setFixedSize(self._attention.size())
