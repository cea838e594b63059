"""What a scenario is: a header, and steps that are actions, waits, checks or things to show."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from anchorlab.agents.builtin import branded_cast
from anchorlab.agents.profile import AgentId, AgentProfile, Brand, Prose
from anchorlab.protocol.lifecycles import CallState, TurnState, WriteState
from anchorlab.protocol.names import EVENT_NAMES
from anchorlab.protocol.refusals import ErrorCode
from anchorlab.protocol.sizes import Sizes
from anchorlab.protocol.values import BusyPolicy
from anchorlab.scenario.app import App
from anchorlab.sim.actions import DEFAULT_AGENT, AnyAction, Choose, Count, Duration, Step, SurfaceName
from anchorlab.sim.flaws import FLAWS
from anchorlab.sim.invariants.monitor import INVARIANT_NAMES
from anchorlab.sim.setup import History, Setup

FORMAT_VERSION = 1
FILE_BYTES = 5_000_000
EXPANDED_STEPS = 1_000_000
NESTING = 20
SUFFIXES = (".yaml", ".yml")

Texts = tuple[Prose, ...]
EventName = Annotated[str, Meta(extra={"choices": EVENT_NAMES})]
FlawName = Annotated[str, Meta(extra={"choices": tuple(FLAWS)})]
InvariantName = Annotated[str, Meta(extra={"choices": INVARIANT_NAMES})]
WindowName = Annotated[str, Meta(extra={"names": ("lab",)}, description="a surface or lab")]
FocusName = Annotated[str, Meta(extra={"names": ("lab", "all")}, description="a surface, lab or all")]


class ScenarioError(Exception):
    """Bad input. The message is `file:line: cause`."""

    def __init__(self, path: Path | str, line: int, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path, self.line, self.cause = path, line, cause

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.cause}"


class Wait(Step, frozen=True, tag="wait"):
    """Move the clock: for a time, until settled or spoken, or until some events."""

    for_ms: Duration | None = field(name="for", default=None)
    until: Literal["settled", "spoken"] | None = None
    event: EventName | None = None
    count: Count = 1
    surface: SurfaceName | None = None
    ticks: Count | None = None  # clock callbacks: a recording's way to stop between two events of one instant


class Repeat(Step, frozen=True, tag="repeat"):
    """Run some steps several times."""

    times: Annotated[int, Meta(ge=0)]
    steps: tuple["Placed", ...]


class Caption(Step, frozen=True, tag="caption"):
    """Begin a beat of a story, and show a text to the audience."""

    text: Prose
    card: Literal["title", "end"] | None = None  # fill the stage with the text
    subtitle: Prose = ""  # on a card
    notes: Prose = ""  # for the presenter alone


class Focus(Step, frozen=True, tag="focus"):
    """Enlarge one window; `all` undoes that."""

    window: FocusName


class Pause(Step, frozen=True, tag="pause"):
    """Wait for the person who is playing the scenario."""

    text: Prose = ""


class Screenshot(Step, frozen=True, tag="screenshot"):
    """Compare every open window, or only those named, with its baseline."""

    name: Prose
    windows: tuple[WindowName, ...] = ()


class Expect(Step, frozen=True, tag="expect"):
    """Check what a surface shows or a conversation holds, at this instant."""

    surface: SurfaceName | None = None
    conversation: Prose | None = None
    agent: AgentId = DEFAULT_AGENT
    connection: Literal["live", "reconnecting", "down"] | None = None
    messages: Texts | None = None
    count: Annotated[int, Meta(ge=0)] | None = None
    streaming: Prose | None = None
    outbox: Texts | None = None
    refused: Texts | None = None
    draft: Prose | None = None
    error: ErrorCode | Literal[""] | None = None
    can_stop: bool | None = None
    speaking: bool | None = None
    caught_up_by: Literal["snapshot", "replay", ""] | None = None
    shows: Texts | None = None
    hides: Texts | None = None
    asking: Prose | None = None
    pictures: Annotated[int, Meta(ge=0)] | None = None
    conversations: Texts | None = None
    unread: Texts | None = None
    notifications: Texts | None = None
    turns: tuple[TurnState, ...] | None = None
    stored: Texts | None = None
    memory: dict[str, WriteState] | None = None
    recall: dict[str, Prose] | None = None
    tools: tuple[CallState, ...] | None = None
    effects: Texts | None = None


OF_A_CONVERSATION = ("turns", "stored", "memory", "recall", "tools", "effects")
OF_A_SURFACE = tuple(name for name in Expect.__struct_fields__[3:] if name not in OF_A_CONVERSATION)

AnyStep = AnyAction | Wait | Repeat | Caption | Focus | Pause | Screenshot | Expect
STEP_TYPES: dict[str, type[Step]] = {str(kind.__struct_config__.tag): kind for kind in AnyStep.__args__}


class Placed(Struct, frozen=True):
    step: AnyStep
    line: int = 0  # in its file; 0 for a step that was made, not read


class Scenario(Struct, frozen=True, omit_defaults=True):
    steps: tuple[Placed, ...]
    format: Annotated[int, Meta(ge=1)] = FORMAT_VERSION
    title: Prose = ""
    about: Prose = ""
    id: str = ""
    tags: tuple[str, ...] = ()
    app: App | None = None  # a real app, which the steps then drive in place of the simulator
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] = 0
    busy: BusyPolicy = "queue"
    flaws: tuple[FlawName, ...] = ()
    violates: InvariantName | None = None
    agents: tuple[AgentProfile, ...] = ()
    brand: Brand | None = None
    devices: dict[str, Prose] = {}  # the name that an audience reads for each surface
    theme: Literal["light", "dark"] | None = None
    locale: Literal["en", "zh"] | None = None
    audience: bool = False  # hide the technical labels
    history: tuple[History, ...] = ()
    sizes: Sizes = Sizes()
    audit: bool = False

    @property
    def setup(self) -> Setup:
        return Setup(self.seed, self.busy, self.flaws, self.cast, self.history, sizes=self.sizes, audit=self.audit)

    @property
    def cast(self) -> tuple[AgentProfile, ...]:
        """The agents to run with. With a brand, nothing stock comes along."""
        if self.brand is None:
            return self.agents
        named = {placed.step.agent for placed, _ in outline(self.steps) if isinstance(placed.step, Choose)}
        return branded_cast(self.agents, named | {thread.agent for thread in self.history})


def place(steps: Iterable[AnyStep]) -> tuple[Placed, ...]:
    return tuple(Placed(step) for step in steps)


def expand(steps: Iterable[Placed]) -> Iterator[Placed]:
    """The steps as they run, with no `repeat` left."""
    for placed in steps:
        if isinstance(placed.step, Repeat):
            for _ in range(placed.step.times):
                yield from expand(placed.step.steps)
        else:
            yield placed


def outline(steps: Iterable[Placed]) -> Iterator[tuple[Placed, int]]:
    """The steps as they are written, each with its depth. An alias is listed in full once."""
    seen: set[int] = set()

    def walk(steps: Iterable[Placed], depth: int) -> Iterator[tuple[Placed, int]]:
        for placed in steps:
            yield placed, depth
            if isinstance(placed.step, Repeat) and id(placed) not in seen:
                seen.add(id(placed))
                yield from walk(placed.step.steps, depth + 1)

    return walk(steps, 0)
