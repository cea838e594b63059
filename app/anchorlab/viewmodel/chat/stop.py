"""When a surface offers Stop."""

from anchorlab.sim.surface_kinds import SURFACE_KINDS, surface_kind
from anchorlab.surface.client import SurfaceClient


def offers_stop(client: SurfaceClient) -> bool:
    """Whether to show Stop.

    Once a reply's text is whole there is only its speech to stop, and nobody hears that without an avatar.
    """
    target, speech, thread = client.stop_target, client.speech, client.thread
    if target is None or speech is None or thread is None:
        return target is not None
    if thread.provisional or target != (speech.turn.message_id, speech.turn.attempt):
        return True
    entry = client.listing.conversations.get(thread.anchor.conversation)
    kinds = (SURFACE_KINDS.get(surface_kind(name)) for name in (client.name, *(entry.attached if entry else ())))
    return any(kind.screen == "avatar" for kind in kinds if kind)
