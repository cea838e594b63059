"""The lab's process, from its first window to its exit."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale

from anchorlab.agents.model_settings import ModelSettings
from anchorlab.preferences import Preferences
from anchorlab.sim.surface_kinds import SURFACE_KINDS
from anchorlab.ui.app import Application
from anchorlab.ui.application.appearance import Appearance
from anchorlab.ui.application.error_reporter import log_path
from anchorlab.ui.application.lab import Lab
from anchorlab.ui.application.workspaces import Workspaces
from anchorlab.viewmodel.look import Look

if TYPE_CHECKING:
    from anchorlab.ui.application.features import Features

_BETWEEN_STAGES_S = 0.04
# Each is imported in a stage of its own, so that the chat is never held for long.
_LARGE_IMPORTS = ("anchorlab.scenario.files", "anchorlab.ui.stories.controller", "anchorlab.ui.surfaces.web.engine")
_LOG_BYTES = 1_000_000


async def open_lab(
    open_with: Callable[["Features"], object] | None,
    workspace: Path | None = None,
    model: ModelSettings | None = None,
    theme: str | None = None,
    locale: str | None = None,
) -> None:
    """Open the lab, and run until the person quits.

    Unless `open_with` fills the lab, it opens on the saved conversations.
    """
    # What was imported lives for good, and walking it would drop a frame at each full collection. A run must not exist
    # yet, because a frozen one is never freed.
    gc.freeze()
    gc.enable()
    _keep_a_log()
    preferences = Preferences.load()
    spoken = "zh" if QLocale.system().language() == QLocale.Language.Chinese else "en"
    look = Look(theme or preferences.theme, locale or preferences.locale or spoken, None, preferences.audience, True)
    lab, done = Lab(look, preferences), asyncio.Event()
    lab.finished.connect(done.set)
    _catch_everything(lab, done.set)
    if isinstance(application := Application.instance(), Application):
        application.quit_asked.connect(lab.quit)
    try:
        Appearance(lab)
        workspaces = Workspaces(lab)
        if model:
            lab.connections.use_model(model)
        else:
            lab.connections.restore_model()
        if open_with is None:
            await _welcome(lab, workspaces, workspace)
        else:
            open_with(_show_with_features(lab))
        await done.wait()
    finally:
        sys.excepthook = sys.__excepthook__
        await lab.close()


async def _welcome(lab: Lab, workspaces: Workspaces, workspace: Path | None) -> None:
    """Open the chat first and the other windows one by one, so that it takes keys while they load."""
    first, *others = SURFACE_KINDS
    lab.opens_with = (first,)
    is_open = workspaces.open(workspace)
    run, lab.opens_with = lab.run, tuple(SURFACE_KINDS)
    for name in _LARGE_IMPORTS:
        await asyncio.sleep(_BETWEEN_STAGES_S)
        import_module(name)
    await asyncio.sleep(_BETWEEN_STAGES_S)
    features = _show_with_features(lab)
    for surface in others:
        await asyncio.sleep(_BETWEEN_STAGES_S)
        lab.surface_windows.prepare([surface])
        await asyncio.sleep(_BETWEEN_STAGES_S)
        if is_open and lab.run is run and run.past is None:
            lab.bring_in(surface)
    features.recent_runs.mention_last_run()
    if is_open and not lab.preferences.has_seen_stories:
        await asyncio.sleep(_BETWEEN_STAGES_S)
        lab.preferences.change(has_seen_stories=True)
        features.stories.browse()


def _show_with_features(lab: Lab) -> "Features":
    from anchorlab.ui.application.features import Features  # the first chat window does not wait for these imports

    features = Features(lab)
    lab.show()
    return features


def _keep_a_log() -> None:
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    with suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handlers.append(RotatingFileHandler(log_path(), maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8"))
        handlers[-1].setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(format="%(message)s", handlers=handlers)


def _catch_everything(lab: Lab, stop: Callable[[], object]) -> None:
    loop = asyncio.get_running_loop()
    sys.excepthook = lambda _kind, error, _traceback: lab.error_reporter.report(error)
    loop.set_exception_handler(
        lambda _loop, context: lab.error_reporter.report(context.get("exception") or RuntimeError(context["message"]))
    )

    def interrupt() -> None:
        """Handle Ctrl+C. The first Ctrl+C may ask about unsaved edits. A second does not."""
        loop.add_signal_handler(signal.SIGINT, stop)
        lab.quit()

    if sys.platform != "win32":  # there, asyncio itself turns Ctrl+C into a cancellation
        loop.add_signal_handler(signal.SIGINT, interrupt)
        for ending in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(ending) is not signal.SIG_IGN:  # as it is under nohup
                loop.add_signal_handler(ending, stop)
