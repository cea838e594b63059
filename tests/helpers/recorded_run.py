"""A recorded run, made as a person makes one: key by key, and at no round time."""

from random import Random

from anchorlab.scenario.timetravel.recording import Recording
from anchorlab.scenario.timetravel.run_snapshot import snapshot_of
from anchorlab.sim.actions import Join, Launch, Quit, Say, Start, Type
from anchorlab.sim.setup import Setup
from anchorlab.sim.world import World
from anchorlab.workspace.database import Workspace

WALL_MS = 1_799_070_123_456
REPLY = "Temples in the morning and the river at dusk."
SECRETS = ("Divorce", "lawyer", "Ms Quill", "unsent worry", "private")


class Person:
    def __init__(self, start_state=None, **setup):
        setup = Setup(**({"start_ms": WALL_MS} if start_state else {}) | setup)
        self.world = World(setup, Workspace.in_memory(start_state))
        self.recording = Recording(self.world, start_state)
        self._random = Random(1)

    def idle(self, duration_ms):
        self.world.clock.run(self.world.clock.now_ms + duration_ms)
        return self

    def do(self, *actions, then_ms=None):
        for action in actions:
            self.world.apply(action)
            self.idle(self._random.randint(1_100, 2_900) if then_ms is None else then_ms)
        return self

    def type(self, surface, text):
        return self.do(*(Type(surface, text[:end]) for end in range(1, len(text) + 1)), then_ms=87)

    def say(self, surface, text, then_ms=7_321, **script):
        return self.type(surface, text).do(Say(surface, text, **script), then_ms=then_ms)

    def begin(self):
        return self.do(Launch("desktop"), Start("desktop", "trip", title="Kyoto trip"))

    def snapshot(self):
        return snapshot_of(self.recording)


def saved_state(then=lambda person: None):
    """A private conversation, and the trip that the desktop was left in."""
    person = Person(start_ms=WALL_MS - 86_400_000).do(Launch("desktop"), Start("desktop", "private", title="Divorce"))
    person.say("desktop", "Find a lawyer", reply="Try Ms Quill.", remember={"lawyer": "Ms Quill"})
    person.do(Type("desktop", "an unsent worry"), Start("desktop", "trip", title="Kyoto trip"))
    person.say("desktop", "I am vegetarian", reply="Noted.", remember={"diet": "vegetarian"})
    person.do(Join("desktop", "private"), Join("desktop", "trip"), Type("desktop", "And Sunday"))
    then(person)
    return person.do(Quit("desktop"), then_ms=0).world.workspace.image()
