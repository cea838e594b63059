"""A world on a stage, for tests that click its windows."""

from PySide6.QtWidgets import QWidget

from anchorlab.sim.actions import Launch, Say, Start
from anchorlab.sim.session import Session
from anchorlab.sim.setup import Setup
from anchorlab.sim.world import World
from anchorlab.ui.automation.driver import read
from anchorlab.ui.surfaces.window import settle
from anchorlab.ui.surfaces.windows import SurfaceWindows, show_on_screen
from anchorlab.viewmodel.look import Look


class Rig:
    def __init__(self, look=None, place=show_on_screen, live=False, **setup):
        self.session = Session(World(Setup(**setup)))
        self.surface_windows = SurfaceWindows(self.session, look or Look(), place, live=live)

    @property
    def desktop(self):
        return self.surface_windows.windows["desktop"]

    @property
    def client(self):
        return self.session.world.surfaces["desktop"].client

    def run(self, *steps):
        """Actions, and waits in milliseconds. The windows are drawn after each."""
        for step in steps or (0,):
            self.session.advance(step) if isinstance(step, int) else self.session.act(step)
            self.surface_windows.draw()
            settle()
        return self

    def begin(self):
        return self.run(Launch("desktop"), Start("desktop", "trip"), 100)

    def exchange(self, text, reply, **script):
        return self.run(Say("desktop", text, reply=reply, **script), 3000)

    def find(self, name, window=None):
        """The lowest visible widget of that name, or None."""
        found = [widget for widget in (window or self.desktop).findChildren(QWidget, name) if widget.isVisible()]
        return max(found, key=lambda widget: widget.mapToGlobal(widget.rect().topLeft()).y(), default=None)

    def shows(self, text):
        return any(text in shown for shown in read(self.desktop).texts)

    def close(self):
        self.surface_windows.close()
        settle()
