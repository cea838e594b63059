"""What the parts of one runtime share."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from anchorlab.clock import Timers
from anchorlab.protocol.agent import Agents, Outside
from anchorlab.protocol.observer import Hooks
from anchorlab.protocol.parts import Parts
from anchorlab.protocol.sizes import Sizes
from anchorlab.protocol.values import BusyPolicy, Key
from anchorlab.runtime.store import RuntimeStore

if TYPE_CHECKING:
    from anchorlab.runtime.anchors import Anchors
    from anchorlab.runtime.connections import SurfaceConnections
    from anchorlab.runtime.directory import Directory
    from anchorlab.runtime.replicator import Replicator


@dataclass(eq=False)
class Services:
    store: RuntimeStore
    timers: Timers
    hooks: Hooks
    agents: Agents
    outside: Outside
    parts: Parts
    busy: BusyPolicy
    sizes: Sizes
    epoch: int
    running_calls: dict[str, Key] = field(default_factory=dict)  # by call id, also those of turns that have ended
    anchors: "Anchors" = field(init=False)
    connections: "SurfaceConnections" = field(init=False)
    directory: "Directory" = field(init=False)
    replicator: "Replicator" = field(init=False)
