"""The stand-in model, through each maker's own SDK."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager

import anthropic
import openai
import pytest
from tests.helpers.gateway import run_async

from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.model.server import StandInModel
from anchorlab.own_app.model.side_requests import TITLE
from anchorlab.own_app.model.turns import Turn, unique_reply

REPLY = unique_reply(4821)
HELLO = [{"role": "user", "content": "Tell me about amber"}]


class Clients:
    def __init__(self, model):
        settings = model.environment
        self.model, self.changed = model, asyncio.Event()
        self.openai = openai.AsyncOpenAI(base_url=settings["OPENAI_BASE_URL"], api_key="x", max_retries=0)
        self.anthropic = anthropic.AsyncAnthropic(base_url=settings["ANTHROPIC_BASE_URL"], api_key="x", max_retries=0)

    def plan(self, **fields):
        turn = Turn("Tell me about amber", REPLY, words_per_s=1000, **fields)
        self.model.plan(turn, lambda turn, run: self.changed.set())
        return turn

    async def until(self, holds):
        while not holds():
            self.changed.clear()
            await self.changed.wait()


@asynccontextmanager
async def served():
    model = StandInModel()
    await model.start(0)
    clients = Clients(model)
    try:
        async with clients.openai, clients.anthropic:
            yield clients
    finally:
        await model.close()


async def chat(clients, into, messages=HELLO):
    async with clients.openai.chat.completions.stream(model="m", messages=messages) as stream:
        async for event in stream:
            if event.type == "content.delta":
                into.append(event.delta)
        return (await stream.get_final_completion()).choices[0].message.content


async def responses(clients, into):
    async with clients.openai.responses.stream(model="m", input=HELLO) as stream:
        async for event in stream:
            if event.type == "response.output_text.delta":
                into.append(event.delta)
        return (await stream.get_final_response()).output_text


async def messages(clients, into):
    async with clients.anthropic.messages.stream(model="m", max_tokens=99, messages=HELLO) as stream:
        async for text in stream.text_stream:
            into.append(text)
        return await stream.get_final_text()


every_api = pytest.mark.parametrize("ask", [chat, responses, messages])


@every_api
@run_async
async def test_a_reply_is_held_at_its_word_and_then_ends(ask):
    async with served() as clients:
        turn, pieces = clients.plan(hold_at=6), []
        asking = asyncio.create_task(ask(clients, pieces))
        await clients.until(lambda: turn.is_held)
        assert (turn.runs[0].written, asking.done()) == (6, False)
        turn.released.set()
        assert await asking == "".join(pieces) == REPLY
        assert [(run.ending, run.prompt.messages) for run in turn.runs] == [("finished", (("user", turn.message),))]


@every_api
@run_async
async def test_a_cancelled_request_is_noticed_while_it_is_held(ask):
    async with served() as clients:
        turn = clients.plan(hold_at=3)
        asking = asyncio.create_task(ask(clients, []))
        await clients.until(lambda: turn.is_held)
        asking.cancel()
        await clients.until(lambda: not turn.is_running)
        assert (turn.runs[0].ending, turn.runs[0].written) == ("cancelled", 3)


@every_api
@run_async
async def test_a_stream_breaks_off_once(ask):
    async with served() as clients:
        clients.plan(fail_after=4)
        pieces = []
        with pytest.raises(Exception, match=r"(?i)incomplete|connection"):
            await ask(clients, pieces)
        assert "".join(pieces).split() == REPLY.split()[:4]
        assert await ask(clients, []) == REPLY


@run_async
async def test_replies_that_are_not_streamed_and_the_model_list():
    async with served() as clients:
        clients.plan()
        completion = await clients.openai.chat.completions.create(model="m", messages=HELLO)
        response = await clients.openai.responses.create(model="m", input=HELLO[0]["content"])
        message = await clients.anthropic.messages.create(model="m", max_tokens=99, messages=HELLO)
        assert completion.choices[0].message.content == response.output_text == message.content[0].text == REPLY
        for client in (clients.openai, clients.anthropic):
            assert [model.id async for model in client.models.list()] == ["anchorlab"]
        await clients.openai.responses.create(model="m", input="And then?", previous_response_id=response.id)
        assert REPLY in clients.model.prompts[-1].text


@pytest.mark.parametrize(
    "asked",
    [
        [("system", "You will generate a short title from the first message."), ("user", "Tell me about amber")],
        [("user", "A title for this, please: Tell me about amber")],
        [("user", "Tell me about amber"), ("assistant", "apple4821"), ("user", "Name it in four words")],
        [("user", f"User: Tell me about amber\nAssistant: {REPLY}\nWhat might they ask next?")],
    ],
)
@run_async
async def test_titles_and_suggestions_are_not_turns(asked):
    async with served() as clients:
        turn = clients.plan()
        await chat(clients, [], [{"role": "system", "content": "Suggest books, each with its title."}, *HELLO])
        assert await chat(clients, [], [{"role": role, "content": text} for role, text in asked]) == TITLE
        assert len(turn.runs) == 1


@run_async
async def test_a_request_for_json_gets_what_fits_its_schema():
    async with served() as clients:
        schema = {"type": "object", "properties": {"name": {"type": "string"}, "tags": {"type": "array"}}}
        wanted = {"type": "json_schema", "json_schema": {"name": "chat", "schema": schema}}
        answer = await clients.openai.chat.completions.create(model="m", messages=HELLO, response_format=wanted)
        assert json.loads(answer.choices[0].message.content) == {"name": TITLE, "tags": []}


@run_async
async def test_bad_requests_and_a_port_in_use_are_named():
    async with served() as clients:
        with pytest.raises(openai.NotFoundError, match="has no /v1/embeddings"):
            await clients.openai.embeddings.create(model="m", input="x")
        with pytest.raises(openai.BadRequestError):
            await clients.openai.chat.completions.create(model="m", messages=7)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(CannotTry, match="already in use"):
        await StandInModel().start(taken.getsockname()[1])
