"""The scripted agent: it streams a directed or composed answer on the virtual clock."""

import re
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from anchorlab.agents.builtin import common_rules
from anchorlab.agents.profile import AgentProfile
from anchorlab.agents.reply import files_in
from anchorlab.agents.rules import compose
from anchorlab.clock import Timer, Timers, cancel
from anchorlab.protocol.agent import Chunk, Prompt, Sink
from anchorlab.protocol.content import Card, Picture, Tool, pictures_in
from anchorlab.protocol.values import HAN, AgentEntry, Script

FIRST_DELTA_MS = 400
BROKEN = "The model broke off."

_DELTA = re.compile(rf"\s*+(?:[^\w\s]*+[{HAN}][^\w\s]*+|[^\s{HAN}]++)\s*+")


class _Use(NamedTuple):
    tool: Tool
    rest: Script


_Piece = Chunk | Picture | Card | _Use


@lru_cache(maxsize=64)
def _text_chunks(text: str) -> tuple[Chunk, ...]:
    return tuple(Chunk(delta) for delta in _DELTA.findall(text))


def pieces_of(script: Script, said: str = "") -> list[_Piece]:
    """What a script produces after the text `said`: up to its end, its failure or its first tool."""
    items = script.reply if isinstance(script.reply, tuple) else (script.reply or "",)
    pieces: list[_Piece] = [Chunk(reasoning=delta) for delta in _DELTA.findall(script.think)]
    # After a tool the face must leave its waiting pose, which the first words of a reply do by themselves.
    emotion, deltas_left = script.emotion or ("neutral" if said else None), script.fail_after
    for index, item in enumerate(items):
        if deltas_left == 0:
            break
        if isinstance(item, Tool):
            return [*pieces, _Use(item, replace(script, reply=items[index + 1 :], think="", fail_after=deltas_left))]
        if not isinstance(item, str):
            pieces.append(item)
        elif item.strip():
            # Two texts with no space between them would read as one word where only `text` is shown.
            said = f"\n\n{item}" if said[-1:].strip() and item[0].strip() else item
            first, *others = _text_chunks(said)[:deltas_left]
            pieces += replace(first, emotion=emotion), *others
            emotion, deltas_left = None, deltas_left and deltas_left - 1 - len(others)
    if deltas_left == 0:
        return [*pieces, Chunk(error=BROKEN)]
    last = pieces[-1] if pieces else None
    if not isinstance(last, Chunk) or not last.text:
        pieces.append(last := Chunk(emotion=emotion))
    pieces[-1] = replace(last, remember=script.remember, follow_up=script.follow_up, done=True)
    return pieces


class _Answer:
    def __init__(
        self, agents: "ScriptedAgents", turn_id: str, script: Script, said: str, sink: Sink, timers: Timers
    ) -> None:
        self._agents, self._turn_id, self._sink, self._timers = agents, turn_id, sink, timers
        self._pieces, self._step_ms = pieces_of(script, said), 1000 / script.pace
        self._first_ms = timers.clock.now_ms + FIRST_DELTA_MS
        self.timer: Timer = timers.call_later(FIRST_DELTA_MS, self._give, 0)

    def _give(self, index: int) -> None:
        following, timers, piece = index + 1, self._timers, self._pieces[index]
        if following < len(self._pieces):
            due_ms = self._first_ms + round(following * self._step_ms)
            self.timer = timers.clock.call_at(due_ms, self._give, (following,), timers)
        if isinstance(piece, Chunk):
            self._sink.take(self._turn_id, piece)
        elif isinstance(piece, _Use):
            self._sink.use(self._turn_id, *piece)
        else:
            self._show(piece)

    def _show(self, part: Picture | Card) -> None:
        """Hand a picture or a card to the sink, unless its picture is of a scenario that is no longer loaded.

        It is left out.
        """
        named = pictures_in([part])
        pictures = {picture.id: data for picture in named if (data := self._agents.picture(picture.id))}
        if len(pictures) == len(named):
            self._sink.show(self._turn_id, part, pictures)
        elif isinstance(part, Card):
            self._sink.show(self._turn_id, replace(part, picture=None), {})


class ScriptedAgents:
    """Answers each prompt from its script, or by its agent's rules.

    `pictures` holds the bytes, by id, of the pictures that scripts name.
    """

    def __init__(self, profiles: dict[str, AgentProfile], pictures: dict[str, bytes]) -> None:
        self.profiles, self._pictures = profiles, pictures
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
                follow_up=script.follow_up or own.follow_up,
            )
        if prompt.turn.attempt > 1:
            script = replace(script, fail_after=None)
        self.go_on(prompt.turn.turn_id, script, "", sink, timers)

    def go_on(self, turn_id: str, script: Script, said: str, sink: Sink, timers: Timers) -> None:
        self._answers[turn_id] = _Answer(self, turn_id, script, said, sink, timers)

    def cancel(self, turn_id: str) -> None:
        if answer := self._answers.pop(turn_id, None):
            cancel(answer.timer)

    def picture(self, picture_id: str) -> bytes | None:
        if picture_id in self._pictures:
            return self._pictures[picture_id]
        rules = (rule for agent in self.profiles.values() for rule in (*agent.rules, *common_rules(agent.stock)))
        return next(
            (file.data for rule in rules for file in files_in(rule.reply) if file.picture.id == picture_id), None
        )
