"""Deliberately wrong designs. Each is a small replacement part, kept outside the correct code."""

from functools import cache

from msgspec import Struct

from anchorlab.protocol.parts import Parts
from anchorlab.sim.flaws import in_surface, in_the_platform


class Flaw(Struct, frozen=True):
    breaks: str  # an invariant
    parts: tuple[type, ...]  # each replaces the class that it extends


FLAWS = {
    "global-thread": Flaw("isolation", (in_the_platform.GlobalThread,)),
    "per-surface-thread": Flaw("identity", (in_the_platform.PerSurfaceThread,)),
    "apply-duplicates": Flaw("prefix", (in_surface.ApplyDuplicates,)),
    "snapshot-without-turn": Flaw("agreement", (in_the_platform.SnapshotWithoutTurn,)),
    "no-heartbeat": Flaw("freshness", (in_surface.NoPings, in_the_platform.NoConnectionTimeout)),
    "resend-new-id": Flaw("once", (in_surface.ResendAsNew,)),
    "no-outbox": Flaw("once", (in_surface.NoOutbox,)),
    "cursor-without-epoch": Flaw("agreement", (in_surface.FollowAnyEpoch, in_the_platform.ReplayAnyEpoch)),
    "orphan-turn": Flaw("one-turn", (in_the_platform.OrphanTurn,)),
    "stop-on-disconnect": Flaw("stop", (in_the_platform.StopOnDisconnect,)),
    "unscoped-recall": Flaw("isolation", (in_the_platform.UnscopedRecall,)),
    "last-write-wins": Flaw("replication", (in_the_platform.LastWriteWins,)),
    "speech-ignores-stop": Flaw("speech", (in_surface.NeverSilenced, in_surface.NeverHushed)),
    "effect-repeats": Flaw("effect", (in_the_platform.EffectRepeats,)),
    "read-per-surface": Flaw("unread", (in_surface.ReadPerSurface,)),
    "delete-resurrects": Flaw("erased", (in_the_platform.DeleteResurrects,)),
    "snapshot-without-question": Flaw("agreement", (in_the_platform.SnapshotWithoutQuestion,)),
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
    """Make one class of several flaws in one part. It is stored in this module, so that pickle can find it.

    The class is given a home here, so that pickle can find it.
    """
    name = "And".join(part.__name__ for part in parts)
    blended = globals()[name] = type(name, parts, {"__module__": __name__})
    return blended
