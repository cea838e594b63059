"""An app under test with real browser windows, for the command line and for test runs."""

import asyncio
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from PySide6.QtWebEngineCore import QWebEngineProfile

from anchorlab.own_app.app_under_test import AppUnderTest
from anchorlab.scenario.app import App
from anchorlab.ui.app import create_application, create_loop
from anchorlab.ui.own_app.browser import BrowserDevice
from anchorlab.ui.surfaces.web import engine
from anchorlab.ui.surfaces.web.proxy import proxy_socket

T = TypeVar("T")
_ENGINE_DELAY_S = 0.1


def run_on_app(
    app: App,
    work: Callable[[AppUnderTest], Awaitable[T]],
    *,
    local_only: bool,
    is_shown: bool = False,
    is_exact: bool = False,
) -> T:
    """Runs `work` on Qt's loop, and then ends all that was started. A signal to end raises `KeyboardInterrupt`.

    Pixels that are exact enough for baselines take much more work to draw.
    """

    async def run() -> T:
        task, loop = asyncio.current_task(), asyncio.get_running_loop()
        assert task is not None
        endings = [each for each in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(each) != signal.SIG_IGN]
        usual = {each: signal.signal(each, lambda *_: loop.call_soon_threadsafe(task.cancel)) for each in endings}
        tested = AppUnderTest(
            app,
            partial(BrowserDevice, place="window" if is_shown else "off-screen"),
            proxy_socket(),
            local_only=local_only,
        )
        loop.call_later(_ENGINE_DELAY_S, QWebEngineProfile.defaultProfile)  # it starts while the app does
        try:
            return await work(tested)
        finally:
            await tested.close()
            for number, handler in usual.items():
                signal.signal(number, handler)

    application = create_application(offscreen=not is_shown)
    if is_exact:
        engine.profile()
    else:
        engine.configure("--disable-audio-output")  # a machine with no sound card would complain of each chime
    try:
        with asyncio.Runner(loop_factory=lambda: create_loop(application)) as runner:
            return runner.run(run())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
