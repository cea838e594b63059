"""The outside world, on which tools act. It survives every crash, and knows a call by its id."""

from msgspec import Struct

from anchorlab.clock import Clock
from anchorlab.protocol.content import Tool
from anchorlab.protocol.observer import Hooks
from anchorlab.protocol.values import Key, digest_of
from anchorlab.workspace import schema
from anchorlab.workspace.database import Workspace
from anchorlab.workspace.table import TableField


class Effect(Struct, frozen=True, omit_defaults=True):
    """What a call did. It is filed under a digest and holds none of the conversation's words, so it may outlive it."""

    call_id: str
    name: str
    at_ms: int
    ticks: int
    failed: bool = False  # then nothing came of it, and only its time is kept


class OutsideWorld:
    _effects = TableField(schema.OutsideEffect, Effect)

    def __init__(self, workspace: Workspace, clock: Clock, hooks: Hooks) -> None:
        self.workspace, self._clock, self._hooks = workspace, clock, hooks

    def call(self, conversation: Key, call_id: str, tool: Tool) -> int:
        """Act, unless this id has been seen. Return the milliseconds until the result is ready."""
        digest, now_ms = digest_of(conversation), self._clock.now_ms
        if known := self._effects.get(digest, call_id):
            return min(tool.takes, max(0, known.at_ms + tool.takes - now_ms))
        with self.workspace.transaction():
            self._effects.put((digest,), Effect(call_id, tool.name, now_ms, self._clock.ticks, tool.fails is not None))
        if tool.fails is None:
            for hook in self._hooks.took_effect:
                hook(conversation, call_id, tool.name)
        return tool.takes

    def effects(self, conversation: Key) -> list[Effect]:
        """List what tools did in a conversation, in order."""
        effects = (effect for effect in self._effects.rows(digest_of(conversation)) if not effect.failed)
        return sorted(effects, key=lambda effect: (effect.at_ms, effect.ticks))
