"""Deliberately wrong designs. Each is a small replacement part, kept outside the correct code."""

from functools import cache

from msgspec import Struct

from anchorlab.protocol.parts import Parts
from anchorlab.sim.flaws import in_surface, in_the_platform


class Flaw(Struct, frozen=True):
    breaks: str  # an invariant
    about: str
    parts: tuple[type, ...]  # each replaces the class that it extends


FLAWS = {
    "global-thread": Flaw("isolation", "One thread per agent", (in_the_platform.GlobalThread,)),
    "per-surface-thread": Flaw(
        "identity", "One thread per surface; attaching makes an empty one", (in_the_platform.PerSurfaceThread,)
    ),
    "apply-duplicates": Flaw("prefix", "A repeated event is applied again", (in_surface.ApplyDuplicates,)),
    "snapshot-without-turn": Flaw(
        "agreement", "A joiner misses the running turn", (in_the_platform.SnapshotWithoutTurn,)
    ),
    "no-heartbeat": Flaw(
        "freshness", "A dead link goes unnoticed", (in_surface.NoPings, in_the_platform.NoSessionTimeout)
    ),
    "resend-new-id": Flaw("once", "A resend gets a new id", (in_surface.ResendAsNew,)),
    "no-outbox": Flaw("once", "A message typed offline is dropped", (in_surface.NoOutbox,)),
    "cursor-without-epoch": Flaw(
        "agreement",
        "An old cursor is trusted after a restart",
        (in_surface.FollowAnyEpoch, in_the_platform.ReplayAnyEpoch),
    ),
    "orphan-turn": Flaw("one-turn", "A restart leaves the turn running", (in_the_platform.OrphanTurn,)),
    "stop-on-disconnect": Flaw("stop", "Losing the sender cancels its turn", (in_the_platform.StopOnDisconnect,)),
    "unscoped-recall": Flaw("isolation", "Recall ignores the conversation", (in_the_platform.UnscopedRecall,)),
    "last-write-wins": Flaw("replication", "Realm overwrites without a conflict", (in_the_platform.LastWriteWins,)),
    "speech-ignores-stop": Flaw("speech", "The mouth runs on", (in_surface.NeverSilenced, in_surface.NeverHushed)),
}


@cache
def parts_with(flaws: tuple[str, ...]) -> Parts:
    rivals: dict[type, list[type]] = {}
    for name in dict.fromkeys(flaws):
        for part in FLAWS[name].parts:
            rivals.setdefault(part.__bases__[0], []).append(part)
    return Parts({correct: parts[0] if len(parts) == 1 else _blend(*parts) for correct, parts in rivals.items()})


@cache
def _blend(*parts: type) -> type:
    """Two flaws in one part. The class is given a home here, so that pickle can find it."""
    name = "And".join(part.__name__ for part in parts)
    blended = globals()[name] = type(name, parts, {"__module__": __name__})
    return blended
