"""The scripted agent: it streams a directed or composed answer on the virtual clock."""

import re
from functools import lru_cache

from msgspec.structs import replace

from anchorlab.agents.profile import AgentProfile
from anchorlab.agents.rules import compose
from anchorlab.clock import Timer, Timers, cancel
from anchorlab.protocol.agent import Chunk, Prompt, Sink
from anchorlab.protocol.values import HAN, AgentEntry, Script

FIRST_DELTA_MS = 400
BROKEN = "The model broke off."

_DELTA = re.compile(rf"\s*+(?:[^\w\s]*+[{HAN}][^\w\s]*+|[^\s{HAN}]++)\s*+")


@lru_cache(maxsize=64)
def _text_chunks(text: str) -> tuple[Chunk, ...]:
    return tuple(Chunk(delta) for delta in _DELTA.findall(text))


def chunks_of(script: Script, attempt: int) -> list[Chunk]:
    chunks = list(_text_chunks(script.reply or "")) or [Chunk()]
    if script.emotion is not None:
        chunks[0] = replace(chunks[0], emotion=script.emotion)
    if attempt == 1 and script.fail_after is not None and script.fail_after <= len(chunks):
        chunks[script.fail_after :] = [Chunk(error=BROKEN)]
    else:
        chunks[-1] = replace(chunks[-1], remember=script.remember, done=True)
    return [Chunk(reasoning=delta) for delta in _DELTA.findall(script.think)] + chunks


class _Answer:
    def __init__(self, turn_id: str, chunks: list[Chunk], pace: float, sink: Sink, timers: Timers) -> None:
        self._turn_id, self._chunks, self._step_ms, self._sink, self._timers = (
            turn_id,
            chunks,
            1000 / pace,
            sink,
            timers,
        )
        self._first_ms = timers.clock.now_ms + FIRST_DELTA_MS
        self.timer: Timer = timers.call_later(FIRST_DELTA_MS, self._give, 0)

    def _give(self, index: int) -> None:
        following, timers = index + 1, self._timers
        if following < len(self._chunks):
            due_ms = self._first_ms + round(following * self._step_ms)
            self.timer = timers.clock.call_at(due_ms, self._give, (following,), timers)
        self._sink.take(self._turn_id, self._chunks[index])


class ScriptedAgents:
    def __init__(self, profiles: dict[str, AgentProfile]) -> None:
        self.profiles = profiles
        self._answers: dict[str, _Answer] = {}

    def entries(self) -> list[AgentEntry]:
        return [AgentEntry(profile.id, profile.name) for profile in self.profiles.values()]

    def answer(self, prompt: Prompt, sink: Sink, timers: Timers) -> None:
        script = prompt.script or Script()
        if script.reply is None:
            # A saved conversation may be with an agent whose file is no longer loaded.
            own = compose(self.profiles.get(prompt.anchor.agent_id) or next(iter(self.profiles.values())), prompt)
            script = replace(
                script,
                reply=own.reply,
                think=script.think or own.think,
                emotion=script.emotion or own.emotion,
                remember=own.remember | script.remember,
            )
        turn = prompt.turn
        self._answers[turn.turn_id] = _Answer(turn.turn_id, chunks_of(script, turn.attempt), script.pace, sink, timers)

    def cancel(self, turn_id: str) -> None:
        if answer := self._answers.pop(turn_id, None):
            cancel(answer.timer)
