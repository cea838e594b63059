"""The wall clock that sessions read, moved by hand. The real pacer then runs the same way on any machine."""

from anchorlab.sim import session


class WallClock:
    def __init__(self, monkeypatch):
        self.now_s = 0.0
        monkeypatch.setattr(session, "wall_s", lambda: self.now_s)
