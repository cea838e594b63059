"""Keeps one window for each surface, and draws them all from the world."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import ceil
from pkgutil import resolve_name
from time import perf_counter
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QImage

from anchorlab.sim.actions import Quit
from anchorlab.sim.surface_kinds import kind_of, surface_kind
from anchorlab.ui.surfaces.placeholder import CrashedWindow
from anchorlab.ui.surfaces.window import SurfaceWindow, settle
from anchorlab.ui.widgets.basic import discard
from anchorlab.viewmodel.avatar.stage_time import StageTimes
from anchorlab.viewmodel.chat.presenter import SurfacePresenter
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted, surface_title
from anchorlab.viewmodel.view import SurfaceView

if TYPE_CHECKING:
    from anchorlab.sim.session import Session
    from anchorlab.surface.client import SurfaceClient

FRAME_MS = 16  # of an animation
NEWS_FRAME_MS = 8  # a token should not wait for the next frame of a 60 Hz screen, only to miss it

Place = Callable[[SurfaceWindow], None]


def show_on_screen(window: SurfaceWindow) -> None:
    window.show()


def keep_off_screen(window: SurfaceWindow) -> None:
    """Show a window without putting it on the screen.

    It is laid out and can be grabbed, but never has the focus or the pointer.
    """
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    window.show()


def _ms_left(period_ms: int, since_s: float) -> float:
    return period_ms - (perf_counter() - since_s) * 1000


class _OpenWindow:
    """A surface's window, and what it was last drawn from."""

    def __init__(self, window: SurfaceWindow, client: SurfaceClient | None) -> None:
        self.window, self.client = window, client
        self.presenter = SurfacePresenter(window.name, window.look)
        self.view: SurfaceView | None = None
        self.drawn_s = 0.0
        self._cued: tuple[SurfaceView, object, SurfaceView] | None = None

    def cued(self, view: SurfaceView, draft: str | None, *, has_stop: bool) -> SurfaceView:
        """The view as a story shows it. It is the same object for as long as nothing changes."""
        if draft is None and has_stop:
            return view
        if self._cued is None or self._cued[0] is not view or self._cued[1] != (draft, has_stop):
            composer = view.composer if draft is None else replace(view.composer, draft=draft)
            composer = composer if has_stop else replace(composer, stop=None)
            self._cued = view, (draft, has_stop), replace(view, composer=composer)
        return self._cued[2]

    @property
    def is_moving(self) -> bool:
        return self.window.animated() and not self.window.isMinimized()


class SurfaceWindows(QObject):
    windows_changed = Signal()
    drawn = Signal()

    def __init__(
        self,
        session: Session,
        look: Look,
        place: Place = show_on_screen,
        *,
        live: bool = True,
        continue_on: bool = True,
    ) -> None:
        super().__init__()
        self.session, self.look = session, look
        self._place, self._live, self._continue_on = place, live, continue_on
        self.typed: dict[str, str] = {}  # drafts that a story is typing, and that the world knows nothing of
        self.stage_times = StageTimes()
        self.is_held = False  # the windows stay as they are, while a story seeks its place
        self._world = session.world
        self._open_windows: dict[str, _OpenWindow] = {}
        self._dismissed: set[str] = set()  # placeholders that were closed
        self._drawing = False
        self._news_s = 0.0  # when a window that stands still last changed
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._frame)
        self._unsubscribe = session.subscribe(self._request_frame) if live else None
        self.draw()

    @property
    def windows(self) -> dict[str, SurfaceWindow]:
        return {name: shown.window for name, shown in self._open_windows.items()}

    def view(self, name: str) -> SurfaceView | None:
        """What that surface's window last drew."""
        return self._open_windows[name].view if name in self._open_windows else None

    def set_session(self, session: Session) -> None:
        if self._unsubscribe:
            self._unsubscribe()
            self._unsubscribe = session.subscribe(self._request_frame)
        self.session = session
        for shown in self._open_windows.values():
            shown.window.session = session
        self.draw()

    def prepare(self, surfaces: Iterable[str]) -> None:
        """Get ready for surfaces that will be launched later."""
        for name in set(surfaces) - self._open_windows.keys():
            resolve_name(kind_of(name).window).prepare()

    def set_look(self, look: Look) -> None:
        self.look = look
        self.draw()

    def set_place(self, place: Place) -> None:
        self._place = place
        for window in self.windows.values():
            window.setParent(None)
            window.setProperty("replaces", False)
            place(window)

    def close(self) -> None:
        """Destroy the windows. Their surfaces go on running."""
        if self._unsubscribe:
            self._unsubscribe()
        self._unsubscribe, self._live = None, False
        self._timer.stop()
        for name in list(self._open_windows):
            self._remove(name)

    def pictures(self, names: Iterable[str] | None = None) -> dict[str, QImage]:
        self.draw()
        settle()
        windows = [shown.window for name, shown in self._open_windows.items() if names is None or name in names]
        for window in windows:
            window.request_picture()
        # A page paints in its own process, so it gets the time that the other grabs take.
        taken = {w.name: w.picture() for w in sorted(windows, key=lambda window: surface_kind(window.name) == "web")}
        return {window.name: taken[window.name] for window in windows}

    # Drawing

    def draw(self, *, paced: bool = False) -> None:
        """Bring every window to this instant. If `paced`, one that is moving keeps to its own rate."""
        if self._drawing or self.is_held:
            return
        self._drawing = True
        try:
            changed = self._match_surfaces()
            self._draw_windows(paced)
        finally:
            self._drawing = False
        if self._live:
            self._plan_frame()
        else:
            self._skip_screen_paints()
        if changed:
            self.windows_changed.emit()
        self.drawn.emit()

    def _draw_windows(self, paced: bool) -> None:
        surfaces, now_ms = self._world.surfaces, self._world.clock.now_ms
        running = [name for name, surface in surfaces.items() if surface.client] if self._continue_on else None
        now_s = perf_counter()
        for name, shown in sorted(self._open_windows.items(), key=lambda item: item[1].is_moving):
            if shown.client is None or (paced and shown.is_moving and _ms_left(FRAME_MS, shown.drawn_s) > 0):
                continue
            frozen, profiles, rewound = surfaces[name].frozen, self._world.profiles, self.session.is_rewound
            view = shown.presenter.view(shown.client, now_ms, frozen, running, profiles, rewound=rewound)
            view = shown.cued(view, self.typed.get(name), has_stop=not self.stage_times.has_said_all(shown.client))
            shown.window.stage_time = self.stage_times.get(name)
            if view is not shown.view or shown.window.animated():
                self._news_s = self._news_s if shown.is_moving else now_s
                shown.view, shown.drawn_s = view, now_s
                shown.window.draw(view, now_ms)

    def _skip_screen_paints(self) -> None:
        """A picture paints its window afresh, so Qt need not also paint it for a screen that is not there."""
        for window in self.windows.values():
            if window.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen) and not window.paints_elsewhere:
                QCoreApplication.removePostedEvents(window, QEvent.Type.UpdateRequest)

    def _frame(self) -> None:
        self.session.catch_up()
        self.draw(paced=self.session.clock_runs)

    def _request_frame(self) -> None:
        self._frame_within(_ms_left(NEWS_FRAME_MS, self._news_s))

    def _frame_within(self, after_ms: float) -> None:
        wait_ms = max(0, ceil(after_ms))
        if not self._timer.isActive() or self._timer.remainingTime() > wait_ms:
            self._timer.start(wait_ms)

    def _plan_frame(self) -> None:
        """Set the timer for the next frame. With nothing moving there is no timer at all."""
        self._timer.stop()
        all_shown = self._open_windows.values()
        if not self.session.clock_runs:
            return
        if moving := [shown.drawn_s for shown in all_shown if shown.is_moving]:
            self._frame_within(_ms_left(FRAME_MS, min(moving)))
        elif changes_ms := [at_ms for shown in all_shown if (at_ms := shown.presenter.next_change_ms) is not None]:
            self._frame_within(max(NEWS_FRAME_MS, (min(changes_ms) - self._world.clock.now_ms) / self.session.speed))

    # Opening and closing windows

    def _match_surfaces(self) -> bool:
        world = self.session.world
        is_same_world, self._world = world is self._world, world
        wanted = {
            name: surface.client if surface.status == "running" else None
            for name, surface in world.surfaces.items()
            if surface.status != "quit" and name not in self.session.windowless
        }
        self._dismissed = {name for name in self._dismissed if name in wanted and wanted[name] is None}
        before = self.windows
        for name in before.keys() - (wanted.keys() - self._dismissed):
            self._remove(name)
        for name, client in wanted.items():
            shown = self._open_windows.get(name)
            if shown and not is_same_world and (shown.client is None) == (client is None):
                shown.client = client  # the same surface at another instant
            if name not in self._dismissed and not (
                shown and shown.client is client and shown.window.look == self.look
            ):
                self._open(name, client, crashed=is_same_world and shown is not None and shown.client is not client)
        return self.windows != before

    def _open(self, name: str, client: SurfaceClient | None, *, crashed: bool) -> None:
        old = self._open_windows[name].window if name in self._open_windows else None
        geometry = old.geometry() if old else None
        is_background = old is not None and not old.isActiveWindow()
        if old:
            self._retire(old, crashed=crashed)
        kind: type[SurfaceWindow] = CrashedWindow if client is None else resolve_name(kind_of(name).window)
        window = kind(name, self.session, self.look)
        self._open_windows[name] = _OpenWindow(window, client)
        brand = self.look.brand.name if self.look.brand else ""
        window.setWindowTitle(dotted(surface_title(name, self.look), brand or "Anchor Lab"))
        window.setProperty("replaces", old is not None)
        # A crash elsewhere must not take the keyboard from the window that a person is typing in.
        window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, is_background)
        if geometry:
            window.setGeometry(geometry)
        else:
            window.resize(*kind_of(name).size)
        window.closing.connect(self._quit)
        self._place(window)

    def _remove(self, name: str) -> None:
        self._retire(self._open_windows.pop(name).window, crashed=False)

    def _retire(self, window: SurfaceWindow, *, crashed: bool) -> None:
        window.closing.disconnect(self._quit)
        window.dispose(crashed=crashed)
        discard(window)

    def _quit(self, name: str) -> None:
        if self._open_windows[name].client is None:
            self._dismissed.add(name)
        else:
            self.session.act(Quit(name))
        if self._live:
            self._request_frame()
