"""Stands in for a real model inside the world. Its chunks arrive as actions, so a run replays with no model."""

from msgspec.structs import replace

from anchorlab.agents.profile import AgentProfile
from anchorlab.agents.scripted import ScriptedAgents
from anchorlab.clock import Timers
from anchorlab.protocol.agent import Chunk, Prompt, Sink
from anchorlab.protocol.values import AgentEntry


class Question:
    """A prompt that waits for the model."""

    def __init__(self, prompt: Prompt, sink: Sink) -> None:
        self.prompt, self.sink, self.turn_id = prompt, sink, prompt.turn.turn_id
        self.begun = False


class ModelAgent(ScriptedAgents):
    def __init__(self, profiles: dict[str, AgentProfile], pictures: dict[str, bytes], model: str) -> None:
        super().__init__(profiles, pictures)
        self.model = model  # empty while the scripted agent answers
        self.waiting: dict[str, Question] = {}

    def entries(self) -> list[AgentEntry]:
        return [replace(entry, model=self.model) for entry in super().entries()]

    def answer(self, prompt: Prompt, sink: Sink, timers: Timers) -> None:
        if self.model and (prompt.script is None or prompt.script.reply is None):
            self.waiting[prompt.turn.turn_id] = Question(prompt, sink)
        else:
            super().answer(prompt, sink, timers)

    def cancel(self, turn_id: str) -> None:
        self.waiting.pop(turn_id, None)
        super().cancel(turn_id)

    def feed(self, turn_id: str, chunk: Chunk) -> None:
        if question := self.waiting.get(turn_id):
            question.begun = True
            question.sink.take(turn_id, chunk)
