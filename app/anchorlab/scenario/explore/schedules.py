"""Random schedules. Each is drawn while it runs, so that every step applies and faults can aim at risky instants."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from msgspec.structs import replace

from anchorlab.protocol.values import BusyPolicy, Keep, Key
from anchorlab.scenario.format import AnyStep, Scenario, Wait, place
from anchorlab.scenario.waits import Waiting
from anchorlab.sim import actions
from anchorlab.sim.setup import History
from anchorlab.sim.world import World
from anchorlab.workspace.database import Workspace

STEPS = 50

_SURFACES = ("desktop", "avatar", "web", "web-2")
_CONVERSATIONS = (("mira", "trip"), ("mira", "work"), ("kai", "trip"))
_KEYS = ("budget", "hotel", "seat")
_REPLIES = (
    "Noted.",
    "Shrine first. Then lunch by the river.",
    "The ferry leaves at six. Sit on the left. Bring a warm coat for the deck.",
    "周日去岚山。然后喝茶。",
    "```\nprint(1)\n```",
)
_SURFACE_FRAMES = (
    *("say", "ack", "event", "turn.text_delta") * 3,
    *("open", "attach", "detach", "stop", "retry", "history", "forget", "resolve", "close", "list", "ping"),
    *("error", "snapshot", "page", "directory", "pong", "turn.accepted", "turn.started", "turn.completed"),
    *("turn.message_committed", "turn.interrupt_ack", "memory.replication_updated", "chat.message_stored"),
)
_REALM_FRAMES = ("append", "replicate", "ack", "ack", "memory", "history", "page", "ping", "pong")
# Between commit and ack, at the first and the last delta, mid-speech and mid-replication.
_RISKY_EVENTS = (
    "turn.accepted",
    "turn.text_delta",
    "turn.text_delta",
    "turn.message_committed",
    "presentation.voice_playback_requested",
    "memory.replication_updated",
    "chat.message_stored",
)
# Around one trip over each link, a reconnect, a resend, a ping, a timeout and the freshness bound.
_RISKY_MS = (1, 15, 20, 30, 100, 260, 300, 320, 450, 600, 1_000, 1_500, 3_000, 11_000, 20_000)
_PATIENCE_MS = 3_000


class Schedule:
    def __init__(
        self, seed: int, flaws: tuple[str, ...] = (), workspace: Workspace | None = None, random: Random | None = None
    ) -> None:
        random = self._random = random or Random(seed)
        self._surfaces = random.sample(_SURFACES, random.randint(1, 4))
        self._conversations = list(_CONVERSATIONS[: random.randint(1, 3)])
        self._keys = _KEYS[: random.randint(1, 3)]
        policies: tuple[BusyPolicy, ...] = ("queue", "queue", "queue", "reject", "interrupt")
        history = (History("trip", random.choice((26, 60))),) if random.random() < 0.15 else ()
        self._opened = {(thread.agent, thread.conversation) for thread in history}
        self._header = Scenario((), seed=seed, busy=random.choice(policies), flaws=flaws, history=history)
        self._steps: list[AnyStep] = []
        self.world = World(self._header.setup, workspace)

    @property
    def scenario(self) -> Scenario:
        """The steps so far, which replay to the same world."""
        return replace(self._header, steps=place(self._steps))

    @property
    def length(self) -> int:
        return len(self._steps)

    def run(self) -> None:
        """Stops early at a violation."""
        random, violations = self._random, self.world.monitor.violations
        # Each seed leaves some moves out and leans on others: mixes that are all alike find less.
        weights = [move.weight * random.choice((0, 1, 1, 3)) + move.always for move in MOVES]
        self.begin()
        while len(self._steps) < STEPS and not violations:
            random.choices(MOVES, weights)[0].play(self)

    def begin(self) -> None:
        for _ in range(self._random.randint(1, len(self._surfaces))):
            self.launch()

    # The moves

    def launch(self) -> None:
        down = [node for node in (*self._surfaces, "runtime", "realm") if not self.world.is_running(node)]
        if down:
            node = self._random.choice(down)
            self._act(actions.Launch(node, "guest") if self._chance(0.01) and node == "web-2" else actions.Launch(node))
            surface = self.world.surfaces.get(node)
            if surface and surface.client and surface.client.conversation is None and self._chance(0.9):
                self._choose_on(node)

    def choose(self) -> None:
        self._on_a_surface(self._choose_on)

    def say(self) -> None:
        self._on_a_surface(self._say_on)

    def stop(self) -> None:
        self._person(actions.Stop)

    def potter(self) -> None:
        self._person(self._random.choice((actions.Retry, actions.Retry, actions.ScrollBack, self._draft)))

    def leave(self) -> None:
        self._person(self._random.choice((actions.Close, actions.Leave, actions.Quit, actions.Quit, self._dismissal)))

    def forget(self) -> None:
        self._person(lambda surface: actions.Forget(surface, self._random.choice(self._keys)))

    def resolve(self) -> None:
        clients = (surface.client for surface in self.world.surfaces.values())
        conflicts = [(c.name, key) for c in clients if c is not None and c.thread for key in c.thread.conflicts]
        keep: Keep = "local" if self._chance(0.5) else "remote"
        if conflicts:
            self._act(actions.Resolve(*self._random.choice(conflicts), keep))
        elif self._chance(0.2):
            self._person(lambda surface: actions.Resolve(surface, self._random.choice(self._keys), keep))

    def change_realm(self) -> None:
        if self.world.realm is None:
            return
        random = self._random
        in_flight = [(conversation, entry.key) for conversation, entry in self.world.runtime_store.backlog.find()]
        (agent, conversation), key = random.choice(
            [*in_flight, *in_flight, (random.choice(self._conversations), random.choice(self._keys))]
        )
        if self._chance(0.15):
            self._act(actions.Invalidate(conversation, key, agent=agent))
        else:
            self._act(actions.EditRemote(conversation, key, f"remote {len(self._steps)}", agent))

    def race_a_write(self) -> None:
        self.say()
        self._wait_for(Wait(event="memory.replication_updated"))
        self.change_realm()

    def crash_surface(self) -> None:
        self._on_a_surface(self._crash)

    def crash_server(self) -> None:
        node = self._random.choice(("runtime", "runtime", "realm"))
        if self.world.is_running(node):
            self._crash(node)

    def freeze(self) -> None:
        self._person(actions.Freeze)

    def block(self) -> None:
        link = self._link()
        directions: tuple[actions.Direction, ...] = ("both", "to-runtime", "from-runtime")
        direction = self._random.choice(directions)
        self._act(
            self._random.choice((actions.Cut(link), actions.Blackhole(link, direction), actions.Hold(link, direction)))
        )

    def delay(self) -> None:
        random = self._random
        self._act(actions.Delay(self._link(), random.choice((50, 400, 1_200, 4_000, 6_000)), random.choice((0, 300))))

    def mangle(self) -> None:
        random, link = self._random, self._link()
        frame = random.choice(_REALM_FRAMES if link == "realm" else _SURFACE_FRAMES)
        self._act(
            random.choice((actions.Drop, actions.Duplicate, actions.Reorder))(link, frame, random.choice((1, 1, 2, 5)))
        )

    def heal(self) -> None:
        if healing := self.world.healing():
            self._act(self._random.choice(healing))

    def wait(self) -> None:
        random, runtime = self._random, self.world.runtime
        if self._chance(0.15):
            self._wait_for(Wait(until="settled"))
        elif runtime is not None and runtime.directory.replying and self._chance(0.6):
            self._aim()
        else:
            self._wait_for(Wait(random.choice(_RISKY_MS)))

    # Their pieces

    def _choose_on(self, surface: str) -> None:
        key: Key = self._random.choice(self._conversations)
        kind = actions.Join if (key in self._opened) != self._chance(0.08) else actions.Start
        if kind is actions.Start:
            self._opened.add(key)
        self._act(kind(surface, key[1], key[0]))
        if self._chance(0.5):
            self._wait_for(Wait(100))

    def _say_on(self, surface: str) -> None:
        random, number = self._random, len(self._steps)
        if self._chance(0.05):
            self._act(actions.Say(surface, random.choice((f"My seat is row {number}", "What do you remember?", " "))))
            return
        self._act(
            actions.Say(
                surface,
                f"Message {number}",
                random.choice(_REPLIES),
                think="Let me see." if self._chance(0.1) else "",
                remember={random.choice(self._keys): f"local {number}"} if self._chance(0.45) else {},
                pace=random.choice((25.0, 25.0, 4.0, 1.0)),
                fail_after=random.randint(0, 4) if self._chance(0.1) else None,
            )
        )
        if self._chance(0.5):
            self._aim()

    def _draft(self, surface: str) -> actions.Type:
        return actions.Type(surface, f"Draft {len(self._steps)}")

    def _dismissal(self, surface: str) -> actions.Dismiss:
        client = self.world.surfaces[surface].client
        return actions.Dismiss(surface, client.refused[0].text if client and client.refused else "", self._chance(0.5))

    def _crash(self, node: str) -> None:
        self._act(actions.Crash(node))
        if self._chance(0.6):
            if self._chance(0.5):
                self.wait()
            self._act(actions.Launch(node))

    def _aim(self) -> None:
        surface = self._random.choice(self._surfaces) if self._chance(0.25) else None
        self._wait_for(Wait(event=self._random.choice(_RISKY_EVENTS), surface=surface))

    def _link(self) -> str:
        return "realm" if self._chance(0.3) else self._random.choice(list(self.world.surfaces) or ["realm"])

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _person(self, action: Callable[[str], actions.AnyAction]) -> None:
        self._on_a_surface(lambda surface: self._act(action(surface)))

    def _on_a_surface(self, move: Callable[[str], None]) -> None:
        if running := [name for name in self._surfaces if self.world.is_running(name)]:
            move(self._random.choice(running))
        else:
            self.launch()

    def _act(self, action: Any) -> None:
        self._steps.append(action)
        self.world.apply(action)

    def _wait_for(self, wait: Wait) -> None:
        """One that is not over soon is written as the time that it took, so that no schedule times out."""
        budget_ms = wait.for_ms or _PATIENCE_MS
        self._steps.append(Wait(budget_ms))
        if Waiting(self.world, wait).run(budget_ms):
            self._steps[-1] = wait


class Move(NamedTuple):
    play: Callable[[Schedule], None]
    weight: float  # which each seed scales
    always: float  # the weight that it has in every seed


MOVES = (
    Move(Schedule.say, 4, 8),
    Move(Schedule.wait, 4, 8),
    Move(Schedule.heal, 3, 3),
    Move(Schedule.launch, 1, 2),
    Move(Schedule.choose, 2, 0.5),
    Move(Schedule.stop, 2.5, 0),
    Move(Schedule.potter, 2, 0),
    Move(Schedule.leave, 0.7, 0),
    Move(Schedule.forget, 1, 0),
    Move(Schedule.resolve, 3, 2),
    Move(Schedule.race_a_write, 1, 0),
    Move(Schedule.change_realm, 2, 0),
    Move(Schedule.crash_surface, 1.5, 0),
    Move(Schedule.crash_server, 1.5, 0),
    Move(Schedule.freeze, 0.8, 0),
    Move(Schedule.block, 2.5, 0),
    Move(Schedule.delay, 0.8, 0),
    Move(Schedule.mangle, 3.5, 0),
)
