"""Puts the world's waiting prompts to a real model, and brings its chunks back in as actions."""

import asyncio
from collections import deque
from typing import TYPE_CHECKING

from anchorlab.agents.model_prompt import chat_messages
from anchorlab.agents.model_settings import ModelSettings
from anchorlab.agents.rules import compose
from anchorlab.protocol.agent import Chunk
from anchorlab.sim.actions import ModelChunk, UseModel
from anchorlab.sim.model_agent import Question
from anchorlab.sim.session import Session

if TYPE_CHECKING:
    from anchorlab.agents.model import Model

_LEFT = Chunk(error="The model was changed, or this run left it, before it had finished.")
_NO_CLIENT = "No connection to the model could be set up. Check the proxy and certificate variables."


def _load(settings: ModelSettings) -> "Model":
    from anchorlab.agents.model import Model

    return Model(settings)


class ModelBridge:
    """Sends a session's prompts to a real model. It serves only the world that the session had when handed over."""

    def __init__(self, session: Session) -> None:
        self.settings: ModelSettings | None = None
        self._session, self._world = session, session.world
        self._model: asyncio.Task[Model] | None = None
        self._requests: dict[Question, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._chunks: deque[tuple[Question, Chunk]] = deque()  # they wait here while the lab is paused
        self._serving = False
        self._unsubscribe = session.subscribe(self._serve)

    def set_session(self, session: Session) -> None:
        self._unsubscribe()
        self._session, self._world, self._unsubscribe = session, session.world, session.subscribe(self._serve)
        self._serve()

    def use(self, settings: ModelSettings | None) -> None:
        """Choose the model. With None, the scripted agent answers again."""
        self._let_go()
        self.settings = settings
        if settings:
            self._model = asyncio.create_task(asyncio.to_thread(_load, settings))  # the windows go on meanwhile
        self._serve()

    async def close(self) -> None:
        self._unsubscribe()
        self._let_go()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _let_go(self) -> None:
        requests, self._requests = list(self._requests.values()), {}
        self._chunks.clear()
        for request in requests:
            request.cancel()
        if self._model:
            self._keep(asyncio.create_task(_close_after(requests, self._model)))
            self._model = None

    def _keep(self, task: asyncio.Task[None]) -> asyncio.Task[None]:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _serve(self) -> None:
        if not self._serving:  # each action that it takes calls it again
            self._serving = True
            try:
                self._feed_world()
                self._match_requests()
            finally:
                self._serving = False

    def _may_act(self) -> bool:
        return self._session.world is self._world and not self._session.paused

    def _is_waiting(self, question: Question) -> bool:
        return self._session.world is self._world and self._world.model_agent.waiting.get(question.turn_id) is question

    def _feed_world(self) -> None:
        name = self.settings.model if self.settings else ""
        if self._may_act() and self._world.model_agent.model != name:
            self._session.act(UseModel(name))
        while self._chunks and self._may_act():
            question, chunk = self._chunks.popleft()
            if self._is_waiting(question):
                self._session.act(ModelChunk(question.turn_id, chunk))

    def _match_requests(self) -> None:
        for question in [question for question in self._requests if not self._is_waiting(question)]:
            self._requests.pop(question).cancel()
        if self._may_act():
            for question in self._world.model_agent.waiting.values():
                if question not in self._requests:
                    self._requests[question] = self._keep(asyncio.create_task(self._ask(question)))

    async def _ask(self, question: Question) -> None:
        def give(chunk: Chunk) -> None:
            self._chunks.append((question, chunk))
            self._serve()

        if self._model is None or question.begun:
            give(_LEFT)
            return
        prompt, profiles = question.prompt, self._world.profiles
        profile = profiles.get(prompt.anchor.agent_id)
        # Small models ignore the instruction to take notes, so the agent's own rules learn too.
        facts = compose(profile or next(iter(profiles.values())), prompt).remember
        try:
            model = await asyncio.shield(self._model)
        except (ValueError, OSError) as error:  # its words may quote a proxy's password
            give(Chunk(error=f"{_NO_CLIENT} ({type(error).__name__})"))
        else:
            await model.answer(prompt, chat_messages(prompt, profile, self._world.picture), facts, give)


async def _close_after(requests: list[asyncio.Task[None]], model: "asyncio.Task[Model]") -> None:
    await asyncio.gather(model, *requests, return_exceptions=True)
    if model.exception() is None:
        await model.result().close()
