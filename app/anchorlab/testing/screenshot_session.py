"""One run's windows, kept off screen, and the pictures that are taken of them."""

from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtGui import QImage

from anchorlab.scenario.format import Screenshot
from anchorlab.scenario.player import look_of, surfaces_of
from anchorlab.scenario.runner import Runner
from anchorlab.sim.actions import CannotApply
from anchorlab.sim.session import Session
from anchorlab.testing.baselines import Baselines
from anchorlab.testing.files import baseline_folder, unused_baselines
from anchorlab.testing.glyphs import missing_glyphs
from anchorlab.testing.results import LAB, Result, Settings
from anchorlab.ui.app import create_application
from anchorlab.ui.automation.driver import WindowDriver
from anchorlab.ui.surfaces.windows import SurfaceWindows, keep_off_screen
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import first_few

if TYPE_CHECKING:
    from anchorlab.ui.control_room.window import ControlRoom

_GLYPHS_LISTED = 8


class ScreenshotSession:
    """Takes a run's screenshots, and compares them with the baselines. What it finds goes into `result`."""

    def __init__(self, session: Session, look: Look, result: Result, settings: Settings, *, with_room: bool) -> None:
        create_application(offscreen=True)
        self._room: ControlRoom | None = None
        if with_room:  # it has to watch the run from its start, and costs time, so only on request
            from anchorlab.ui.control_room.window import lab_picture

            self._room = lab_picture(session, look)
        self.surface_windows = SurfaceWindows(session, look, keep_off_screen, live=False)
        self.driver = WindowDriver(self.surface_windows)
        self._result, self._has_report = result, settings.report_dir is not None
        self._baselines = Baselines(baseline_folder(result.case, look.theme, look.locale), settings)
        self._characters: set[str] = set()

    def screenshot(self, step: Screenshot, line: int) -> None:
        pictures = self._pictures(step.windows)
        if not pictures:
            raise CannotApply("no window is open to take a screenshot of")
        shots = [self._baselines.check(step.name, window, line, picture) for window, picture in pictures.items()]
        self._result.shots += shots
        self._check_glyphs(pictures, line)
        if any(shot.failed for shot in shots):
            self._keep_every_window()

    def close(self, *, finished: bool) -> None:
        """Close the windows. Only a run that `finished` knows which baselines it has no use for."""
        if finished:
            used = (shot.baseline for shot in self._result.shots)
            self._result.orphans = unused_baselines(self._baselines.folder, used)
        else:
            self._result.windows_at_failure = {}
            self._keep_every_window()
        self.surface_windows.close()
        if self._room:
            self._room.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _pictures(self, names: tuple[str, ...]) -> dict[str, QImage]:
        pictures = self.surface_windows.pictures(names or None)
        if self._room and LAB in names:
            self._room.draw()
            pictures[LAB] = self._room.grab().toImage()
        return pictures

    def _keep_every_window(self) -> None:
        kept = self._result.windows_at_failure
        if kept or not self._has_report:
            return
        # The failure may be a window that cannot be drawn, and the others are still worth seeing.
        with suppress(Exception):
            self.surface_windows.draw()
        for name in (*self.surface_windows.windows, *([LAB] if self._room else [])):
            with suppress(Exception):
                kept[name] = self._baselines.keep(self._pictures((name,))[name])

    def _check_glyphs(self, pictures: dict[str, QImage], line: int) -> None:
        new = (
            set(msgspec.json.encode([self.surface_windows.view(name) for name in pictures]).decode()) - self._characters
        )
        self._characters |= new
        if missing := missing_glyphs(new, self.surface_windows.look):
            listed = ", ".join(first_few(missing, _GLYPHS_LISTED))
            advice = "Name a font that has it under `brand`."
            self._result.warnings.append(f"{self._result.case.path}:{line}: missing glyph for {listed}. {advice}")


def open_screenshot_session(
    runner: Runner, result: Result, settings: Settings, *, with_room: bool
) -> ScreenshotSession:
    case, scenario = result.case, runner.scenario
    theme, locale = case.theme or scenario.theme or Look.theme, case.locale or scenario.locale or Look.locale
    look = look_of(replace(scenario, theme=None, locale=None), Look(theme, locale))
    screenshot_session = ScreenshotSession(runner.session, look, result, settings, with_room=with_room)
    screenshot_session.surface_windows.prepare(surfaces_of(scenario))  # a page loads while other windows are made
    runner.driver = screenshot_session.driver
    return screenshot_session
