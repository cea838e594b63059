import pytest

from anchorlab.clock import Clock
from anchorlab.protocol.frames import Ping, Pong
from anchorlab.protocol.observer import Hooks
from anchorlab.sim import actions
from anchorlab.sim.links import Link
from anchorlab.sim.trace import Trace


class Peer:
    def __init__(self, clock):
        self.heard, self.times_ms, self._clock = [], [], clock

    def receive(self, channel, frame):
        self.heard.append(frame.serial)
        self.times_ms.append(self._clock.now_ms)

    def closed(self, channel):
        self.heard.append("closed")


class Rig:
    def __init__(self, *faults):
        self.clock = Clock()
        self.surface, self.runtime = Peer(self.clock), Peer(self.clock)
        self.link = Link("web", lambda: self.runtime, self.clock, Hooks(), Trace(), 0)
        self.end = self.link.dial(self.surface)
        for fault in faults:
            self.link.apply(fault)

    def send(self, *serials):
        for serial in serials:
            self.end.send(Ping(serial))
        self.clock.run(self.clock.now_ms + 10_000)
        return self.runtime.heard


@pytest.mark.parametrize(
    ("fault", "heard"),
    [
        (actions.Drop("web", "ping", 2), [3, 4]),
        (actions.Drop("web", "say"), [1, 2, 3, 4]),
        (actions.Duplicate("web", "ping"), [1, 1, 2, 3, 4]),
        (actions.Reorder("web", "ping", 2), [2, 1, 4, 3]),
        (actions.Blackhole("web", "to-runtime"), []),
        (actions.Blackhole("web", "from-runtime"), [1, 2, 3, 4]),
        (actions.Cut("web"), ["closed"]),
    ],
)
def test_faults(fault, heard):
    assert Rig(fault).send(1, 2, 3, 4) == heard


def test_delay_with_jitter_keeps_order():
    rig = Rig(actions.Delay("web", 100, 1_000))
    assert rig.send(*range(20)) == list(range(20))
    assert all(115 < at_ms <= 1_115 for at_ms in rig.runtime.times_ms)


def test_held_frames_and_a_held_close_arrive_in_order_on_heal():
    rig = Rig(actions.Hold("web"))
    rig.send(1, 2)
    rig.link.abandon(at_runtime=False)
    assert rig.send() == []
    rig.link.apply(actions.Heal("web"))
    assert rig.send() == [1, 2, "closed"]


def test_a_blackhole_leaves_the_far_end_half_open_until_it_speaks():
    rig = Rig(actions.Blackhole("web"))
    rig.end.close()
    rig.link.apply(actions.Heal("web"))
    assert rig.send() == []
    rig.end.other.send(Pong(1))
    assert (rig.send(), rig.surface.heard) == (["closed"], [])


def test_a_cut_link_refuses_connections():
    rig = Rig(actions.Cut("web"))
    assert (rig.link.dial(rig.surface), rig.surface.heard) == (None, ["closed"])


def test_a_frozen_surface_hears_of_a_close_only_when_it_thaws():
    rig = Rig()
    rig.link.freeze()
    rig.end.other.send(Pong(1))
    rig.link.abandon(at_runtime=True)
    rig.send()
    assert rig.surface.heard == []
    rig.link.thaw()
    assert rig.surface.heard == ["closed"]
