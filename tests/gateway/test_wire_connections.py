import asyncio
import sys
from pathlib import Path

import jsonschema
from tests.helpers.gateway import open_lab, run_async

from anchorlab.gateway.wire import codec, connections
from anchorlab.sim.actions import Blackhole, Crash, Cut, Drop, Heal, Launch, Say, Start
from anchorlab.sim.world import World

DOCS = Path(__file__).parents[2] / "docs"
FROM_GATEWAY = jsonschema.Draft202012Validator(codec.schema() | {"anyOf": [{"$ref": "#/$defs/FromGateway"}]})


async def attached(lab, **query):
    if "desktop" not in lab.world.surfaces:
        lab.act(Launch("desktop"))
        lab.act(Start("desktop", "trip"))
        await lab.until(lab.thread)
    client = await lab.connect(**query)
    client.name, client.snapshot = client.first["surface"], await client.ask("attach", "a")
    return client


def deltas(client):
    return [frame["text"] for frame in client.seen if frame["type"].endswith("text_delta")]


@run_async
async def test_a_client_shares_the_conversation_in_frames_of_the_schema_and_its_run_replays():
    async with open_lab(speed=10) as lab:
        client = await attached(lab, kind="avatar")
        assert (client.first["type"], client.first["version"], client.name) == ("hello", 1, "avatar-app1")
        await client.ask("list", "l")
        for _resend in range(2):
            assert (await client.ask("say", "s", number=1, text="my seat is aisle"))["type"] == "ack"
        while not any(frame.get("record", {}).get("state") == "synced" for frame in client.seen):
            await client.next()
        assert lab.texts() == ["my seat is aisle", "".join(deltas(client))]
        assert lab.thread().messages[0].origin == "avatar-app1"
        for frame in client.seen:
            FROM_GATEWAY.validate(frame)
        assert lab.tape.replayed().trace.sha256 == lab.world.trace.sha256


@run_async
async def test_the_labs_faults_reach_a_client_which_catches_up_by_replay():
    async with open_lab(speed=10) as lab:
        client = await attached(lab)
        lab.act(Drop(client.name, "turn.text_delta"))
        lab.act(Say("desktop", "Count", reply="one two three"))
        await client.next("turn.completed")
        assert deltas(client) == ["two ", "three"]
        lab.act(Cut(client.name))
        assert await client.closed() == 4002
        refused = await lab.connect(key=client.key)
        assert (await refused.closed(), refused.seen[-1]["refusal"]["code"]) == (4002, "unavailable")
        lab.act(Heal(client.name))
        again = await lab.connect(key=client.key)
        assert again.first["surface"] == client.name
        assert (await again.ask("attach", "b", cursor=client.snapshot["cursor"]))["replayed"] > 3
        assert deltas(again) == ["one ", "two ", "three"]
        lab.act(Crash("runtime"))
        assert await again.closed() == 4002


@run_async
async def test_a_paused_lab_says_so_and_answers_pings_unless_the_link_is_blocked():
    async with open_lab() as lab:
        client = await attached(lab)
        lab.session.paused = True
        assert (await client.next(lambda frame: frame.get("speed") == 0))["now_ms"] == lab.world.clock.now_ms
        await client.send("ping", serial=1)
        assert (await client.next("pong"))["serial"] == 1
        lab.act(Blackhole(client.name))
        await client.send("ping", serial=2)
        await client.send("nonsense")
        assert (await client.next(lambda frame: frame["type"] != "clock"))["type"] == "error"


@run_async
async def test_the_same_key_replaces_its_connection_and_another_key_is_another_surface():
    async with open_lab() as lab:
        first = await attached(lab)
        second, other = await attached(lab, key=first.key), await attached(lab, surface=first.name)
        assert await first.closed() == 4001
        assert (second.name, other.name) == (first.name, "web-app2")
        assert (await second.ask("list", "l"))["conversations"][0]["attached"] == ["desktop", "web-app1", "web-app2"]


@run_async
async def test_a_cursor_from_another_run_is_not_trusted():
    async with open_lab() as lab:
        client = await attached(lab)
        lab.session.replace_world(world := World())
        assert await client.closed() == 4002
        lab.act(Launch("desktop"))
        lab.act(Start("desktop", "trip"))
        await lab.until(lambda: world.surfaces["desktop"].client.thread)
        again = await lab.connect(key=client.key)
        assert (await again.ask("attach", "b", cursor=client.snapshot["cursor"]))["type"] == "snapshot"


@run_async
async def test_an_event_is_encoded_once_for_all_its_followers(monkeypatch):
    async with open_lab(speed=10) as lab:
        clients = [await attached(lab) for _ in range(5)]
        encoded, framed = [], connections.framed
        monkeypatch.setattr(connections, "framed", lambda frame: encoded.append(frame) or framed(frame))
        lab.act(Say("desktop", "Count", reply="one two three"))
        for client in clients:
            await client.next("turn.completed")
            assert deltas(client) == ["one ", "two ", "three"]
        assert sum(type(frame).__name__ == "TextDelta" for frame in encoded) == 3


@run_async
async def test_the_documented_client_prints_the_reply():
    example = DOCS / "examples/wire_client.py"
    assert example.read_text() in (DOCS / "protocol.md").read_text()
    async with open_lab(speed=10) as lab:
        arguments = (sys.executable, example, lab.gateway.link, "my seat is aisle")
        process = await asyncio.create_subprocess_exec(*arguments, stdout=asyncio.subprocess.PIPE)
        printed, _ = await process.communicate()
        assert process.returncode == 0
        assert "aisle" in printed.decode()
