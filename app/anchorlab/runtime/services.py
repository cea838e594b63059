"""What the parts of one runtime share."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from anchorlab.clock import Timers
from anchorlab.protocol.agent import Agents
from anchorlab.protocol.observer import Hooks
from anchorlab.protocol.parts import Parts
from anchorlab.protocol.sizes import Sizes
from anchorlab.protocol.values import BusyPolicy
from anchorlab.runtime.store import RuntimeStore

if TYPE_CHECKING:
    from anchorlab.runtime.anchors import Anchors
    from anchorlab.runtime.directory import Directory
    from anchorlab.runtime.replicator import Replicator


@dataclass(eq=False)
class Services:
    store: RuntimeStore
    timers: Timers
    hooks: Hooks
    agents: Agents
    parts: Parts
    busy: BusyPolicy
    sizes: Sizes
    epoch: int
    anchors: "Anchors" = field(init=False)
    directory: "Directory" = field(init=False)
    replicator: "Replicator" = field(init=False)
