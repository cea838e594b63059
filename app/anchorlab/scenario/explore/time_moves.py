"""The explorer's ways of letting time pass."""

from anchorlab.scenario.explore.builder import Builder
from anchorlab.scenario.format import Wait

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


def wait(builder: Builder) -> None:
    runtime = builder.world.runtime
    if builder.chance(0.15):
        builder.wait_for(Wait(until="settled"))
    elif runtime is not None and runtime.directory.replying and builder.chance(0.6):
        aim(builder)
    else:
        builder.wait_for(Wait(builder.pick(_RISKY_MS)))


def aim(builder: Builder) -> None:
    """Stop at an instant where a fault does the most harm."""
    surface = builder.pick(builder.surfaces) if builder.chance(0.25) else None
    builder.wait_for(Wait(event=builder.pick(_RISKY_EVENTS), surface=surface))
