"""One beat of a story on a live stage, for the editor."""

from collections.abc import Callable, Iterator
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from anchorlab.scenario.checkpoints import Checkpoints
from anchorlab.scenario.format import Scenario
from anchorlab.scenario.player import Player, beat_ends, beat_starts, beat_times
from anchorlab.sim.session import Session
from anchorlab.sim.world import World
from anchorlab.ui.control_room.window import ControlRoom, lab_picture
from anchorlab.ui.stories.stage.frame_timer import FrameTimer
from anchorlab.ui.stories.stage.staging import Staging
from anchorlab.ui.stories.stage.view import StageView
from anchorlab.ui.surfaces.windows import SurfaceWindows
from anchorlab.ui.widgets.basic import column
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.animator import AT_REST_MS, Animator
from anchorlab.viewmodel.stories.cue import Cue
from anchorlab.viewmodel.stories.layout import ASPECTS, LAB

_SLICE_S = 0.06  # of work, before the editor has its turn again


class _Wanted(NamedTuple):
    scenario: Scenario
    path: Path
    look: Look
    beat: int
    aspect: str


class StoryPreview(QWidget):
    shown = Signal()  # the beat that was asked for is on the stage, and `failure` is its own
    progressed = Signal(int, int)  # while a beat plays: its milliseconds so far, and how many it has
    stopped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("preview")
        self.failure = ""
        self.view = StageView(Look())
        self.setLayout(column(self.view))
        self._windows = SurfaceWindows(Session(World()), Look(), lambda window: self.view.hold(window.name, window))
        self._staging, self._checkpoints = Staging(self._windows), Checkpoints()
        self._wanted: _Wanted | None = None
        self._player: Player | None = None
        self._room: ControlRoom | None = None
        self._work: tuple[Iterator[Player], Callable[[Player], None]] | None = None
        self._is_live = self.is_playing = False
        self._length_ms = 0
        self._frames = FrameTimer(self, self._draw_frame)
        self._worker = QTimer(self, singleShot=True, interval=0)
        self._worker.timeout.connect(self._work_on)
        self.set_live(False)

    @property
    def session(self) -> Session:
        return self._windows.session

    def show_beat(self, scenario: Scenario, path: Path, look: Look, beat: int, aspect: str = "16:9") -> None:
        """Show how a beat ends. Beats count from 0."""
        ends = beat_ends(scenario)
        self._wanted = _Wanted(scenario, path, look, max(0, min(beat, len(ends) - 1)), aspect)
        self._run_to(ends[self._wanted.beat], lambda player: self.shown.emit())

    def play_beat(self) -> None:
        if (wanted := self._wanted) is None:
            return
        start = beat_starts(wanted.scenario)[wanted.beat] if wanted.beat else 0

        def play(player: Player) -> None:
            *_slices, timed = self._checkpoints.run_to(wanted.scenario, wanted.path, start)
            self._length_ms = next(beat_times(timed))
            player.waits_after_beats = self.is_playing = True
            player.go_on()
            self._frames.wake()

        self._run_to(start, play)

    def stop(self) -> None:
        if self.is_playing and self._wanted is not None:
            self.show_beat(*self._wanted)

    def set_live(self, is_live: bool) -> None:
        """Turn live mode on or off. While it is live, the clock runs and the windows take clicks and keys."""
        while is_live and self._work is not None:
            self._work_on()
        self._is_live = is_live
        self.session.paused = not is_live
        self.view.setInteractive(is_live)
        self.view.setFocusPolicy(Qt.FocusPolicy.StrongFocus if is_live else Qt.FocusPolicy.NoFocus)
        self.view.take_keys()
        self._frames.wake()

    def close_windows(self) -> None:
        self._work = self._player = None
        self._frames.stop()
        self._staging.animator.close()
        self._windows.close()
        self._drop_room()

    def _run_to(self, index: int, then: Callable[[Player], None]) -> None:
        assert self._wanted is not None
        self.set_live(False)
        was_playing, self.is_playing = self.is_playing, False
        self._work = self._checkpoints.run_to(self._wanted.scenario, self._wanted.path, index), then
        self._work_on()
        if was_playing and not self.is_playing:
            self.stopped.emit()

    def _work_on(self) -> None:
        if self._work is None:
            return
        (slices, then), until_s = self._work, perf_counter() + _SLICE_S
        while not (player := next(slices)).is_waiting:
            if perf_counter() > until_s:
                self._worker.start()
                return
        self._work = None
        self._take(player)
        then(player)

    def _take(self, player: Player) -> None:
        assert self._wanted is not None
        look, canvas = self._wanted.look, ASPECTS[self._wanted.aspect]
        self._player, self.failure = player, player.outcome.message if player.outcome else ""
        self.view.surround = look.tokens.backdrop
        self._drop_room()
        if canvas != self._staging.animator.canvas:
            self._staging.animator.close()
            self._staging.animator = Animator(canvas)
        self._windows.look = look
        self._windows.set_session(player.runner.session)
        self._draw(player.cue, AT_REST_MS)

    def _draw_frame(self, elapsed_ms: int) -> bool:
        if (player := self._player) is None or not (self.is_playing or self._is_live):
            return False
        if self._is_live:
            self.session.catch_up()
            self._draw(replace(player.cue, card="", focus="all"), elapsed_ms)
            return True
        player.advance(elapsed_ms)
        self._draw(player.cue, elapsed_ms)
        self.progressed.emit(min(player.shown_ms, self._length_ms), self._length_ms)
        if player.is_waiting:
            self.stop()
        return self.is_playing

    def _draw(self, cue: Cue, elapsed_ms: int) -> None:
        assert self._wanted is not None
        look = self._wanted.look
        if cue.focus == LAB:
            if self._room is None:
                self._room = lab_picture(self.session, look)
                self.view.hold(LAB, self._room)
            self._room.draw()
        self._staging.cue_windows(cue, elapsed_ms, speaks=elapsed_ms < AT_REST_MS)
        slide = self._staging.slide(cue, self._wanted.scenario.title, elapsed_ms)
        self.view.draw(slide, self._staging)

    def _drop_room(self) -> None:
        if self._room is not None:
            self._room.deleteLater()
        self._room = None
