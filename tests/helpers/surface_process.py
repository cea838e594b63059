"""The real `anchorlab surface`, with a test's hands in it.

A line of standard input is an action to perform through the window's controls. Each drawing prints what they show.
"""

import asyncio
import sys

import msgspec

from anchorlab.cli.main import main
from anchorlab.sim.actions import AnyAction, Quit
from anchorlab.ui.automation.driver import perform, read
from anchorlab.ui.connect import standalone_window


class WatchedWindows(standalone_window.SurfaceWindows):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.last = None
        self.drawn.connect(self.report)
        asyncio.get_running_loop().add_reader(sys.stdin.fileno(), self.perform)
        self.report()

    def perform(self):
        asyncio.get_running_loop().remove_reader(sys.stdin.fileno())
        if line := sys.stdin.readline():
            action = msgspec.json.decode(line, type=AnyAction)
            window = self.windows[action.surface]
            window.close() if isinstance(action, Quit) else perform(window, action)
            asyncio.get_running_loop().add_reader(sys.stdin.fileno(), self.perform)

    def report(self):
        for name, window in self.windows.items():
            state = msgspec.to_builtins(read(window)) | {"surface": name, "paused": self.session.paused}
            if state != self.last:
                self.last = state
                print(msgspec.json.encode(state | {"now_ms": self.session.world.clock.now_ms}).decode(), flush=True)


standalone_window.SurfaceWindows = WatchedWindows
main()
