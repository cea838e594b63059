"""How much the runtime and Realm keep and send at once. A run may shrink these, to reach rare paths in a few steps."""

from typing import Annotated

from msgspec import Meta, Struct

from anchorlab.protocol import limits


class Sizes(Struct, frozen=True, omit_defaults=True):
    buffer: Annotated[int, Meta(ge=1, le=limits.REPLAY_EVENTS)] = limits.REPLAY_EVENTS  # events kept for replay
    page: Annotated[int, Meta(ge=1, le=limits.PAGE_MESSAGES)] = limits.PAGE_MESSAGES  # messages in a snapshot or page
    prompt: Annotated[int, Meta(ge=1, le=limits.PROMPT_MESSAGES)] = limits.PROMPT_MESSAGES  # messages in a prompt
    # Turns that the runtime holds after Realm has them: enough for a page or a prompt, even if none left a reply.
    tail: Annotated[int, Meta(ge=1, le=limits.PAGE_MESSAGES)] = limits.PAGE_MESSAGES

    @property
    def tail_positions(self) -> int:
        return 2 * self.tail
