"""The real `anchorlab` command, with one measurement running inside it. Usage: lab_probe MEASUREMENT WORKSPACE.

It prints one JSON object and exits. Heavy imports wait until the window is up, so as not to slow the start.
"""

import json
import os
import sys
import time

from PySide6.QtCore import QEvent, QObject, QTimer

from anchorlab.cli.main import main
from anchorlab.ui.stage import Stage


class FirstUse(QObject):
    """Notes when the desktop has painted its conversation and can take a message."""

    def __init__(self, stage, measurement):
        super().__init__(stage)
        self.stage, self.measurement, self.task = stage, measurement, None
        stage.drawn.connect(self.watch)

    def watch(self):
        view = self.stage.view("desktop")
        if view and view.live and view.messages:
            self.stage.drawn.disconnect(self.watch)
            self.stage.windows["desktop"].thread_view.viewport().installEventFilter(self)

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
            figures = await getattr(lab_measurements, self.measurement)(self.stage)
            print(json.dumps({"usable_s": usable_s} | figures), flush=True)
        except Exception:
            traceback.print_exc()
        os._exit(0)


def run(measurement, workspace):
    build = Stage.__init__

    def build_and_watch(stage, *arguments, **options):
        build(stage, *arguments, **options)
        FirstUse(stage, measurement)

    Stage.__init__ = build_and_watch
    sys.argv = ["anchorlab", "--workspace", workspace]
    main()


if __name__ == "__main__":
    run(*sys.argv[1:])
