"""What a run starts from."""

from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta, Struct

from anchorlab.agents.profile import AgentId, AgentProfile, Prose
from anchorlab.protocol.sizes import Sizes
from anchorlab.protocol.values import BusyPolicy
from anchorlab.sim.actions import DEFAULT_AGENT

SCENARIO_START_MS = 1_806_656_400_000  # 2027-04-02 09:00. Virtual time has no zone, and is shown as UTC.
HISTORY_TURNS = 500_000


def wall_time_ms() -> int:
    """Local time as virtual time: where a live run starts."""
    return int(datetime.now().replace(tzinfo=UTC).timestamp() * 1000)


class History(Struct, frozen=True, omit_defaults=True):
    """A thread to preload: generated turns, or the texts of user messages and replies in turn."""

    conversation: Prose
    turns: Annotated[int, Meta(ge=0, le=HISTORY_TURNS)] = 0
    messages: tuple[Prose, ...] = ()
    agent: AgentId = DEFAULT_AGENT
    title: Prose = ""


class Setup(Struct, frozen=True, omit_defaults=True):
    seed: int = 0
    busy: BusyPolicy = "queue"
    flaws: tuple[str, ...] = ()
    agents: tuple[AgentProfile, ...] = ()
    history: tuple[History, ...] = ()
    start_ms: int = SCENARIO_START_MS
    sizes: Sizes = Sizes()
    audit: bool = False  # also run the slower checks of `sim/audits/`
