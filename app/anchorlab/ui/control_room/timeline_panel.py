"""The timeline with its controls: triggers, the filter, zoom, and the way on from the past."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QMenu, QScrollBar, QWidget

from anchorlab.clock import clock_text
from anchorlab.scenario.timetravel.live_run import LiveRun
from anchorlab.ui.control_room.timeline import ZOOM_STEP, TimelineCanvas
from anchorlab.ui.widgets.basic import STRETCH, Button, column, row
from anchorlab.ui.widgets.dialog import named
from anchorlab.ui.widgets.menus import MenuButton, add_item, open_menu
from anchorlab.ui.widgets.panes import panel_header
from anchorlab.viewmodel.control_room.labels import kind_names, node_title
from anchorlab.viewmodel.control_room.map import surface_names
from anchorlab.viewmodel.control_room.timeline import Viewport
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted

BOOKMARK_KEYS = "Ctrl+B"
_SCROLL_STEPS = 100_000


class TimelinePanel(QWidget):
    trigger_asked = Signal()
    branch_asked = Signal()
    bookmark_asked = Signal()

    def __init__(self, look: Look, run: LiveRun) -> None:
        super().__init__()
        _ = look.gettext
        self._look, self._armed = look, -1
        self.canvas = canvas = TimelineCanvas(look, run, Viewport(run.event_log.first_ms))
        canvas.moved.connect(self.draw)
        self._branch = Button(look, "continue-from-here", _("Continue from here"), "bolt", "small")
        self._branch.clicked.connect(self.branch_asked)
        self._now = Button(look, "back-to-now", _("Back to now"), "step", "small")
        self._now.clicked.connect(canvas.back_to_now)
        self._trigger = Button(look, "triggers", _("Trigger…"), "flag", "quiet")
        self._trigger.clicked.connect(self.trigger_asked)
        zoom_out = Button(look, "zoom-out", _("Zoom out"), "minus", "quiet", icon_only=True, repeats=True)
        zoom_out.clicked.connect(lambda: canvas.zoom(ZOOM_STEP))
        zoom_in = Button(look, "zoom-in", _("Zoom in"), "plus", "quiet", icon_only=True, repeats=True)
        zoom_in.clicked.connect(lambda: canvas.zoom(1 / ZOOM_STEP))
        self._scroll = named(QScrollBar(Qt.Orientation.Horizontal), "timeline-scroll", _("Timeline"))
        self._scroll.valueChanged.connect(self._scroll_to)
        show = MenuButton(look, "filter", _("Show"), self._fill_filter, "quiet")
        bookmarks = Button(look, "bookmarks", _("Bookmarks"), "bookmark", "quiet", icon_only=True)
        bookmarks.clicked.connect(lambda: open_menu(bookmarks, self._fill_bookmarks))
        header = panel_header(_("Timeline"), STRETCH, row(self._trigger, show, bookmarks, zoom_out, zoom_in, spacing=0))
        foot = row(self._scroll, self._branch, self._now, spacing=6, margins=(14, 0, 10, 2))
        foot.setStretch(0, 1)
        self._scroll.setMinimumWidth(1)  # it gives way to the buttons
        foot.addStrut(self._now.sizeHint().height())  # or the lanes would move under a drag
        layout = column(header, canvas, foot, spacing=0)
        layout.setStretchFactor(canvas, 1)
        self.setLayout(layout)

    def set_run(self, run: LiveRun) -> None:
        self.canvas.run = run
        self.canvas.follow()

    def draw(self) -> None:
        canvas, _ = self.canvas, self._look.gettext
        run, viewport = canvas.run, canvas.viewport
        canvas.draw()
        self._branch.setVisible(run.past is not None)
        self._now.setVisible(run.past is not None or not viewport.follows)
        self._trigger.setEnabled(run.past is None)
        if (armed := len(run.triggers.armed)) != self._armed:
            self._armed = armed
            label = _("{count} armed").format(count=armed) if armed else _("Trigger…")
            self._trigger.relabel(label, "flag", "pending" if armed else "")
        reach_ms = viewport.latest_left_ms - viewport.first_ms
        scale = _SCROLL_STEPS / (reach_ms + viewport.span_ms)
        with QSignalBlocker(self._scroll):
            self._scroll.setEnabled(reach_ms > 0)
            self._scroll.setRange(0, round(reach_ms * scale))
            self._scroll.setPageStep(round(viewport.span_ms * scale))
            self._scroll.setSingleStep(max(1, round(viewport.span_ms * scale / 10)))
            self._scroll.setValue(round((viewport.left_ms - viewport.first_ms) * scale))

    def _scroll_to(self, value: int) -> None:
        viewport = self.canvas.viewport
        share = value / max(1, self._scroll.maximum())
        self.canvas.pan_to(viewport.first_ms + share * (viewport.latest_left_ms - viewport.first_ms))

    def _fill_bookmarks(self, menu: QMenu) -> None:
        run, _ = self.canvas.run, self._look.gettext
        label = _("Edit this bookmark…") if run.bookmark_here else _("Add a bookmark…")
        add_item(menu, "bookmark", label, self.bookmark_asked.emit).setShortcut(BOOKMARK_KEYS)
        menu.addSeparator()
        for bookmark in run.bookmarks:
            go = partial(self._go_to, bookmark.at_ms)
            item = add_item(menu, f"bookmark-{bookmark.at_ms}", dotted(clock_text(bookmark.at_ms), bookmark.label), go)
            item.setEnabled(bookmark.at_ms <= run.session.world.clock.now_ms)  # a report may not have got there yet

    def _go_to(self, at_ms: int) -> None:
        self.canvas.viewport.reveal(at_ms)
        self.canvas.run.seek(at_ms)

    def _fill_filter(self, menu: QMenu) -> None:
        look, canvas = self._look, self.canvas
        lanes = {name: node_title(name, look) for name in surface_names(canvas.run.session.world)}
        for group in (kind_names(look), lanes):
            for name, label in group.items():
                add_item(menu, name, label, partial(canvas.toggle, name), checked=name not in canvas.hidden)
            menu.addSeparator()
