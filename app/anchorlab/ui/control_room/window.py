"""The control room's window. It draws a run, and reports what is pressed."""

from functools import partial
from math import ceil
from time import perf_counter

from PySide6.QtCore import QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QMenu, QSplitter, QStackedWidget, QWidget

from anchorlab.clock import clock_text
from anchorlab.protocol.values import Keep, Key
from anchorlab.scenario.timetravel.live_run import LiveRun
from anchorlab.sim.actions import Invalidate
from anchorlab.sim.session import Session
from anchorlab.sim.surface_kinds import SURFACE_KINDS
from anchorlab.sim.world import World
from anchorlab.ui.control_room.dialogs.remote import RemoteDialog
from anchorlab.ui.control_room.fault_bar import FaultBar
from anchorlab.ui.control_room.inspector import Inspector
from anchorlab.ui.control_room.map import MapCanvas
from anchorlab.ui.control_room.memory import MemoryPanel
from anchorlab.ui.control_room.timeline_panel import TimelinePanel
from anchorlab.ui.control_room.toolbar import Toolbar
from anchorlab.ui.surfaces.window import settle
from anchorlab.ui.theme import apply_look, set_ground
from anchorlab.ui.widgets.badge import Banner, Pill
from anchorlab.ui.widgets.basic import STRETCH, Button, clear, column, discard, row, rule, show_added
from anchorlab.ui.widgets.frames_panel import FramesPanel
from anchorlab.ui.widgets.menus import MenuButton, add_item, new_menu
from anchorlab.ui.widgets.panes import panel_header, scrolling
from anchorlab.viewmodel.control_room.faults import FaultOptions, add_surface, heal_all
from anchorlab.viewmodel.control_room.frames import LoggedFrames
from anchorlab.viewmodel.control_room.labels import node_title
from anchorlab.viewmodel.control_room.map import anchors_of, foremost_anchors, frames_in_flight, map_view
from anchorlab.viewmodel.control_room.memory import memory_view, resolving
from anchorlab.viewmodel.control_room.status import design_badge, storage_failure
from anchorlab.viewmodel.control_room.timeline import LINGER_MS
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Badge

SIZE = QSize(1440, 372)
_FRAME_MS = 33  # half the surfaces' rate, which leaves them the time
_IDLE_MS = 1_000
_OFFERED_CONVERSATIONS = 20
_TWO_LINES_PX = 34
_LOWEST_PX, _LOWEST_WITH_PANEL_PX = 300, 378
_PANES_PX, _PANES_WITH_FRAMES_PX = [520, 530, 390], [690, 386, 288]
_WIDE_PX = 1_680
_ICONS = {"fault": "warning", "ok": "check"}
_STYLE = """QSplitter::handle {{ background: {line}; }}
QPushButton[tight="true"] {{ padding: 3px 2px; }}"""


class ControlRoom(QWidget):
    asked = Signal(str)  # a command's name
    menu_asked = Signal(str, QMenu)
    pressed = Signal(object)  # actions
    closing = Signal()

    def __init__(self, run: LiveRun, look: Look, *, live: bool = True) -> None:
        super().__init__()
        self.run, self.look, self._live = run, look, live
        self._node = "desktop"
        self.shows_frames = False  # in place of the map
        self._strip: QWidget | None = None
        self._chosen: Key | None = None
        self._docked: QWidget | None = None
        self._drawn_s, self._drawn_revision = 0.0, -1
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._frame)
        self.setObjectName("lab")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocus()  # or the first button would wear the focus ring before any key is pressed
        set_ground(self, "panel")
        self._column = column(spacing=0)
        self.setLayout(self._column)
        self.setMinimumSize(1240 if live else 1000, _LOWEST_PX)  # the row of faults is the widest part
        self.resize(SIZE)
        self._build()

    def _build(self) -> None:
        look, _ = self.look, self.look.gettext
        self._remembered: object = None
        self.setWindowTitle(f"{_('Control room')} · Anchor Lab")
        apply_look(self, look)
        self.setStyleSheet(self.styleSheet() + _STYLE.format(line=look.tokens.line))
        self._toolbar = Toolbar(look)
        self._toolbar.asked.connect(self.asked)
        self._toolbar.menu_asked.connect(self.menu_asked)
        self._toolbar.speed.chosen.connect(self._change_speed)
        self._failure, self._message = Banner(look, name="storage-failure"), Pill(look, name="message", flat=True)
        self.faults = FaultBar(look)
        self.faults.pressed.connect(self.pressed)
        self.faults.remote_edit_asked.connect(partial(self._ask_of_realm, False))
        self.faults.bar_asked.connect(partial(self._ask_of_realm, True))
        self.timeline = TimelinePanel(look, self.run)
        self.timeline.trigger_asked.connect(partial(self.asked.emit, "triggers"))
        self.timeline.branch_asked.connect(partial(self.asked.emit, "continue-from-here"))
        self.timeline.bookmark_asked.connect(partial(self.asked.emit, "bookmark"))
        self.timeline.canvas.picked_changed.connect(self._inspect)
        self._frames: FramesPanel | None = None
        self._logged, self._left = LoggedFrames(look), QStackedWidget()
        self._left.addWidget(self._map_pane())
        self._panes = panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        for pane, least_px in ((self._left, 372), (self.timeline, 354), (self._side(), 250)):
            pane.setMinimumWidth(least_px)
            panes.addWidget(pane)
        panes.setStretchFactor(1, 1)
        panes.setSizes(_PANES_PX)
        self._dock_rule = rule(upright=True)
        footer = row(self.faults, STRETCH, self._message, spacing=12, margins=(14, 2, 14, 2))
        footer.addStrut(_TWO_LINES_PX)
        self._top = column(self._failure, spacing=0)
        work = column(self._top, panes, spacing=0)
        work.setStretch(1, 1)
        self._body = row(work, self._dock_rule, spacing=0)
        self._body.setStretch(0, 1)
        whole = column(
            *((self._toolbar, rule(), self._body, rule(), footer) if self._live else (self._body,)), spacing=0
        )
        whole.setStretchFactor(self._body, 1)
        self._column.addLayout(whole)
        show_added(self._column)
        for unused in (self._dock_rule, self._failure, self._message):
            unused.hide()
        self.show_frames(self.shows_frames)

    def show_frames(self, is_shown: bool) -> None:
        """Put the table of frames in the map's place, or the map back."""
        if is_shown and self._frames is None:
            back = Button(self.look, "show-map", self.look.gettext("Back to the map"), "close", "quiet", icon_only=True)
            back.clicked.connect(partial(self.asked.emit, "frames"))
            self._frames = FramesPanel(self.look, clock_text, back)
            self._frames.picked.connect(lambda frame: self.timeline.canvas.pick(frame.item))
            self._frames.told.connect(self.tell)
            self._left.addWidget(self._frames)
        self.shows_frames = is_shown
        self._left.setCurrentIndex(int(is_shown))
        self._fit_panes()
        self.draw()
        self._inspect()

    def _fit_panes(self) -> None:
        """Share the width among the panes.

        Beside a docked panel on a small screen, the table of frames also takes the place of the third pane.
        """
        self._pages.setHidden(self.shows_frames and self._docked is not None and self.width() < _WIDE_PX)
        self._panes.setSizes(_PANES_WITH_FRAMES_PX if self.shows_frames else _PANES_PX)

    def _map_pane(self) -> QWidget:
        look, _ = self.look, self.look.gettext
        self._map = MapCanvas(look)
        self._map.node_chosen.connect(self._choose_node)
        self._map.anchor_chosen.connect(self._choose_conversation)
        self._map.menu_asked.connect(self._offer_faults)
        self._heal_all = Button(look, "heal-all", _("Heal all"), "spark", "quiet")
        self._heal_all.clicked.connect(partial(self.asked.emit, "heal-all"))
        add = MenuButton(look, "add-surface", _("Add a surface"), self._offer_surfaces, "quiet")
        self._design = Pill(look, name="design")
        frames = Button(look, "show-frames", _("Frames"), "list", "quiet")
        frames.clicked.connect(partial(self.asked.emit, "frames"))
        header = panel_header(_("Map"), self._design, STRETCH, row(self._heal_all, add, frames, spacing=0))
        pane = QWidget()
        pane.setLayout(column(header, scrolling(self._map), spacing=0))
        return pane

    def _side(self) -> QWidget:
        self._memory, self._inspector = MemoryPanel(self.look), Inspector(self.look)
        self._memory.resolve_asked.connect(self._resolve)
        self._memory.remote_edit_asked.connect(partial(self._ask_of_realm, False))
        self._memory.bar_asked.connect(self._bar)
        self._memory.conversations_asked.connect(self._offer_conversations)
        self._inspector.dismissed.connect(lambda: self.timeline.canvas.pick(None))
        self._inspector.rewind_asked.connect(self._rewind_to_picked)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._memory)
        self._pages.addWidget(self._inspector)
        return self._pages

    @property
    def world(self) -> World:
        return self.run.shown.world

    @property
    def node(self) -> str:
        """The node whose faults are offered."""
        is_there = self._node == "runtime" or self._node in self.world.links
        return self._node if is_there else next(iter(self.world.surfaces), "realm")

    @property
    def conversation(self) -> Key | None:
        """The conversation that was clicked; else the chosen surface's; else the latest."""
        surface, anchors = self.world.surfaces.get(self.node), anchors_of(self.world)
        for key in (self._chosen, surface.client.conversation if surface and surface.client else None):
            if key in anchors:
                return key
        return next((anchor.conversation for anchor in foremost_anchors(self.world, 1)), None)

    @property
    def fault_options(self) -> FaultOptions:
        return self.faults.options

    def follow_present(self) -> None:
        self.timeline.canvas.follow()

    def set_run(self, run: LiveRun) -> None:
        self.run, self._chosen = run, None
        self.timeline.set_run(run)
        self.tell("")
        self.draw()

    def set_look(self, look: Look) -> None:
        """Build the window again in another look. The strip goes too. Its owner makes another in the new look."""
        docked, self.look = self._docked, look
        self.dock(None)
        self.set_strip(None)
        clear(self._column)
        self._build()
        self.dock(docked)

    def set_strip(self, widget: QWidget | None) -> None:
        """Show a row under the toolbar, in place of the one before, which is deleted."""
        if self._strip is not None and self._strip is not widget:
            discard(self._strip)
        self._strip = _put(self._top, widget)

    def dock(self, widget: QWidget | None) -> None:
        """Show a panel at the right edge. Its owner deletes it."""
        if self._docked is not None:
            self._docked.setParent(None)
        self._docked = _put(self._body, widget)
        self._dock_rule.setVisible(widget is not None)
        self._fit_panes()
        self.setMinimumHeight(_LOWEST_PX if widget is None else _LOWEST_WITH_PANEL_PX)

    def tell(self, text: str, tone: str = "muted") -> None:
        self._message.draw(Badge(text, tone, _ICONS.get(tone, "info"), text) if text else None)
        self._fit_message()

    def show_violation(self, violation: object) -> None:
        marks = (mark for (kind, _), track in self.run.event_log.marks.items() if kind == "violation" for mark in track)
        self.timeline.canvas.pick(next((mark for mark in marks if mark.item is violation), None))

    def request_frame(self) -> None:
        """Ask for a redraw. Heartbeats change nothing here, so an idle room draws only its clock, once a second."""
        is_news = self.run.event_log.revision != self._drawn_revision or self.run.session.paused
        self._draw_within(_FRAME_MS if is_news else _IDLE_MS)

    def draw(self) -> None:
        run, world, look, conversation = self.run, self.world, self.look, self.conversation
        self._drawn_s, self._drawn_revision = perf_counter(), run.event_log.revision
        self._toolbar.draw(run)
        failure = storage_failure(run.session.world, look)
        self._failure.draw(Badge(failure, "fault", "warning") if failure else None)
        self._design.draw(design_badge(world, look))
        self._map.draw(map_view(world, look), self.node, conversation)
        flights = {name: frames_in_flight(run.event_log, world, name) for name in self._map.links_in_sight}
        self._map.draw_flights(flights)
        if self._frames is not None and self.shows_frames:
            self._frames.draw(self._logged.rows(run.event_log), world.clock.now_ms if run.past else None)
        self._heal_all.setEnabled(bool(heal_all(world)))
        self.faults.draw(world, self.node)
        self._fit_message()
        self.timeline.draw()
        if (remembered := (world, run.event_log.memory_revision, conversation)) != self._remembered:
            self._remembered = remembered
            title = anchors_of(world)[conversation].metadata.title if conversation else ""
            self._memory.draw(memory_view(world, conversation, look) if conversation else None, title)
        self._timer.stop()
        if not self._live:
            settle()
        elif run.shown.clock_runs:
            is_moving = any(flights.values()) or world.clock.now_ms < run.event_log.last_ms + LINGER_MS
            self._draw_within(_FRAME_MS if is_moving else _IDLE_MS)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw_within(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw_within(0)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._live:
            event.ignore()  # the lab may have a question first
            self.closing.emit()

    def _fit_message(self) -> None:
        """A message that does not fit beside the faults takes two lines."""
        if self._message.badge is not None:
            wanted, room_px = self._message.sizeHint(), self.width() - self.faults.sizeHint().width() - 40
            self._message.setFixedHeight(wanted.height() if wanted.width() <= room_px else _TWO_LINES_PX)

    def _frame(self) -> None:
        self.run.shown.catch_up()
        self.draw()

    def _draw_within(self, period_ms: int) -> None:
        wait_ms = max(0, ceil(period_ms - (perf_counter() - self._drawn_s) * 1000))
        if self._live and self.isVisible() and not 0 <= self._timer.remainingTime() <= wait_ms:
            self._timer.start(wait_ms)

    def _change_speed(self) -> None:
        self.run.session.speed = self.run.shown.speed = self._toolbar.speed.value

    def _choose_node(self, node: str) -> None:
        self._node = node
        self._chosen = None if node in self.world.surfaces else self.conversation
        self.draw()

    def _choose_conversation(self, conversation: Key) -> None:
        self._chosen = conversation
        self.timeline.canvas.pick(None)
        self.draw()

    def _offer_faults(self, node: str, at: QPoint) -> None:
        self._choose_node(node)
        menu = new_menu(self)
        self.faults.fill(menu)
        menu.popup(at)

    def _offer_surfaces(self, menu: QMenu) -> None:
        for kind in SURFACE_KINDS:
            add_item(menu, kind, node_title(kind, self.look), partial(self._add_surface, kind))

    def _add_surface(self, kind: str) -> None:
        self.pressed.emit(add_surface(self.world, kind, self.conversation))

    def _offer_conversations(self, menu: QMenu) -> None:
        for anchor in foremost_anchors(self.world, _OFFERED_CONVERSATIONS):
            key, title = anchor.conversation, anchor.metadata.title
            choose = partial(self._choose_conversation, key)
            add_item(menu, key[1], title, choose, checked=key == self.conversation)

    def _inspect(self) -> None:
        picked = self.timeline.canvas.picked
        if picked is not None:
            self._inspector.draw(picked, self.run.event_log.cause_of(picked))
        if self._frames is not None and self.shows_frames:
            self._frames.select(picked)
        self._pages.setCurrentWidget(self._inspector if picked else self._memory)

    def _rewind_to_picked(self) -> None:
        if picked := self.timeline.canvas.picked:
            self.run.seek(picked.at_ms, picked.ticks)

    def _resolve(self, key: str, keep: Keep) -> None:
        if conversation := self.conversation:
            self.pressed.emit(resolving(self.world, conversation, key, keep))

    def _bar(self, key: str) -> None:
        if conversation := self.conversation:
            self.pressed.emit((Invalidate(conversation[1], key, agent=conversation[0]),))

    def _ask_of_realm(self, bars: bool, key: str = "") -> None:
        if conversation := self.conversation:
            RemoteDialog(self.look, self, self.world, conversation, key, bars, self.pressed.emit).open()
        else:
            self.tell(self.look.gettext("Start a conversation first."), "pending")


def _put(layout: QLayout, widget: QWidget | None) -> QWidget | None:
    if widget is not None:
        layout.addWidget(widget)
        widget.show()
    return widget


def lab_picture(session: Session, look: Look) -> ControlRoom:
    """The three panes alone, off screen. Make it before the first action, and call `draw` before a grab."""
    run = LiveRun(session)
    run.stops_at_violations = False
    room = ControlRoom(run, look, live=False)
    room.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    room.show()
    return room
