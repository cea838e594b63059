"""SIGKILL of the real process under load. Set ANCHORLAB_KILLS for a longer run."""

import asyncio
import os
import shutil
import sys
from contextlib import closing
from itertools import count
from random import Random

import aiohttp
import pytest
from yarl import URL

from anchorlab.protocol.values import message_id_of
from anchorlab.scenario.format import Scenario
from anchorlab.scenario.runner import Runner
from anchorlab.sim.world import World
from anchorlab.workspace.files import open_workspace

KILLS = int(os.environ.get("ANCHORLAB_KILLS", "4"))
CONVERSATIONS = [("mira", f"load-{number}") for number in range(6)]


class Load:
    """A wire client that keeps several turns going, and notes all that it is told has been kept."""

    def __init__(self):
        self.messages, self.writes = {}, set()
        self._numbers, self._unanswered = count(1), {}
        for conversation in CONVERSATIONS:
            self._queue("open", conversation)

    async def run_until_killed(self, path, random):
        serve = ("-m", "anchorlab", "serve", "--port", "0", "--workspace", path)
        process = await asyncio.create_subprocess_exec(sys.executable, *serve, stdout=asyncio.subprocess.PIPE)
        try:
            link = URL((await process.stdout.readline()).decode().strip())
            url = link.with_path("/v1/wire", keep_query=True).update_query(kind="web", key="0" * 32)
            async with aiohttp.ClientSession() as http, http.ws_connect(url) as socket:
                await self._talk(socket, random, process)
        finally:
            if process.returncode is None:
                process.kill()
            await process.communicate()

    async def _talk(self, socket, random, process):
        sender, watched = (await socket.receive_json())["surface"], random.choice(CONVERSATIONS)
        for request in self._unanswered.values():
            await socket.send_json(request | {"oldest": min(map(int, self._unanswered))})
        await socket.send_json({"type": "attach", "request_id": "a", "agent_id": "mira", "conversation_id": watched[1]})
        frames_left = random.randint(30, 200)
        async for message in socket:  # goes on after the kill, to hear all that was said before it
            self._note(sender, watched, message.json())
            goes_on = message.json()["type"].endswith(("snapshot", "turn.completed"))
            frames_left -= 1
            if frames_left == 0:
                process.kill()
            elif frames_left > 0 and (goes_on or random.random() < 0.3):
                number = len(self.messages) + len(self._unanswered)
                conversation = watched if goes_on else random.choice(CONVERSATIONS)
                await socket.send_json(self._queue("say", conversation, text=f"My key {number % 5} is {number}"))

    def _queue(self, kind, conversation, **fields):
        number = next(self._numbers)
        request = {"type": kind, "request_id": str(number), "number": number, **fields}
        self._unanswered[str(number)] = request | {"agent_id": conversation[0], "conversation_id": conversation[1]}
        return self._unanswered[str(number)]

    def _note(self, sender, watched, frame):
        assert frame["type"] != "error" or frame["refusal"]["code"] == "resource_exhausted"
        request = self._unanswered.pop(frame.get("request_id"), None)
        if request and request["type"] == "say" and frame["type"] == "ack":
            self.messages[message_id_of(sender, request["number"])] = request["text"]
        elif frame["type"].endswith("message_committed"):
            self.messages[frame["message"]["message_id"]] = frame["message"]["text"]
        elif frame["type"].endswith("replication_updated"):
            self.writes.add((watched, frame["record"]["key"], frame["record"]["version"], frame["record"]["value"]))


def check_a_copy(path, scratch, load):
    """A copy, so that the next process meets the file as the kill left it."""
    scratch.mkdir()
    for name in (path.name, f"{path.name}-wal"):
        shutil.copy(path.with_name(name), scratch)
    with closing(open_workspace(scratch / path.name)) as workspace:
        workspace.read("PRAGMA synchronous = off")
        world = World(workspace=workspace)
        outcome = Runner(Scenario(()), world=world).finish()
        assert outcome.passed, outcome.message
        thread = [message for key in CONVERSATIONS for message in world.realm_store.messages.rows(*key)]
        assert len({message.message_id for message in thread}) == len(thread)
        assert load.messages.items() <= {message.message_id: message.text for message in thread}.items()
        records = [(key, record) for key in CONVERSATIONS for record in world.runtime_store.records.rows(*key)]
        assert load.writes <= {(key, record.key, record.version, record.value) for key, record in records}
        assert {record.state for _, record in records} <= {"synced"}
        assert world.runtime_store.backlog.find() == []
    shutil.rmtree(scratch)


@pytest.mark.timeout(60 + 15 * KILLS)
def test_nothing_acknowledged_is_lost_and_the_backlog_drains(tmp_path):
    path, load, random = tmp_path / "workspace.sqlite", Load(), Random(8)
    for _ in range(KILLS):
        asyncio.run(load.run_until_killed(path, random))
        check_a_copy(path, tmp_path / "copy", load)
    print(f"{KILLS} kills, {len(load.messages)} messages and {len(load.writes)} writes acknowledged")
    assert load.messages and load.writes
