"""The real `anchorlab` command, with one measurement running inside it. Usage: lab_probe MEASUREMENT WORKSPACE.

It prints one JSON object and exits. Heavy imports wait until the window is up, so as not to slow the start.
"""

import gc
import json
import os
import sys
import time

from anchorlab.cli.main import main
from anchorlab.ui.qt_import import import_qt

gc.disable()  # both as the command would, had this module not needed Qt first
import_qt()

from PySide6.QtCore import QEvent, QObject, QTimer  # noqa: E402

from anchorlab.ui.surfaces.windows import SurfaceWindows  # noqa: E402


class FirstUse(QObject):
    """Notes when the desktop has painted its conversation and can take a message."""

    def __init__(self, surface_windows, measurement):
        super().__init__(surface_windows)
        self.surface_windows, self.measurement, self.task = surface_windows, measurement, None
        surface_windows.drawn.connect(self.watch)

    def watch(self):
        view = self.surface_windows.view("desktop")
        if view and view.live and view.messages:
            self.surface_windows.drawn.disconnect(self.watch)
            self.surface_windows.windows["desktop"].thread_view.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            QTimer.singleShot(0, self.begin)
        return False

    def begin(self):
        usable_s = time.time()
        import asyncio

        self.task = asyncio.ensure_future(self.measure(usable_s))

    async def measure(self, usable_s):
        import traceback

        from tests.benchmarks import lab_measurements

        try:
            figures = await getattr(lab_measurements, self.measurement)(self.surface_windows)
            print(json.dumps({"usable_s": usable_s} | figures), flush=True)
        except Exception:
            traceback.print_exc()
        os._exit(0)


def run(measurement, workspace):
    build = SurfaceWindows.__init__

    def build_and_watch(surface_windows, *arguments, **options):
        SurfaceWindows.__init__ = build  # only the first is the lab's
        build(surface_windows, *arguments, **options)
        FirstUse(surface_windows, measurement)

    SurfaceWindows.__init__ = build_and_watch
    sys.argv = ["anchorlab", "--workspace", workspace]
    main()


if __name__ == "__main__":
    run(*sys.argv[1:])
