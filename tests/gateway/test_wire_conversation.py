"""Parts, pictures and approvals over the wire, for clients that ask for them and clients that do not."""

import base64
import json
from hashlib import sha256
from io import BytesIO
from random import Random

from PIL import Image
from tests.helpers.conversation import BOOKING
from tests.helpers.gateway import open_lab, run_async, standalone, until

from anchorlab.pictures import picture_from
from anchorlab.protocol import limits
from anchorlab.protocol.content import FollowUp
from anchorlab.sim import actions
from anchorlab.sim.setup import History, Setup

FIRST_EVENTS = {
    *("turn.accepted", "turn.started", "turn.reasoning_delta", "turn.text_delta", "turn.message_committed"),
    *("turn.completed", "turn.failed", "turn.interrupt_ack", "turn.interrupted", "presentation.activity_requested"),
    *("presentation.voice_playback_requested", "presentation.lipsync_frame_batch", "memory.replication_updated"),
    *("chat.message_stored", "anchor.closed"),
}
TRIP = Setup(history=(History("trip"),))


def events_of(client):
    return [
        (frame["sequence"], frame["type"].removeprefix("runtime.agent."))
        for frame in client.seen
        if "sequence" in frame
    ]


@run_async
async def test_a_first_client_is_sent_only_events_that_it_knows_and_sees_no_gap():
    async with open_lab(setup=TRIP, speed=20) as lab:
        old, new = await lab.connect(), await lab.connect(features="conversation")
        for client in (old, new):
            await client.ask("attach", "a")
        lab.act(actions.Launch("desktop"))
        lab.act(actions.Join("desktop", "trip"))
        lab.act(actions.Say("desktop", "Book", BOOKING, follow_up=FollowUp(0, "News.")))
        asked = await new.next(lambda frame: frame.get("call", {}).get("state") == "asking")
        await new.send(
            "approve",
            request_id="y",
            number=1,
            agent_id="mira",
            conversation_id="trip",
            call_id=asked["call"]["call_id"],
        )
        await new.next(lambda frame: frame.get("text") == "News.")
        for action in (
            actions.Rename("desktop", "Kyoto"),
            actions.Close("desktop"),
            actions.Reopen("desktop"),
            actions.Delete("desktop"),
        ):
            lab.act(action)
        last = await new.next("anchor.deleted")
        await old.next(lambda frame: frame.get("sequence") == last["sequence"])
        assert [sequence for sequence, _ in events_of(old)] == list(range(1, last["sequence"] + 1))
        assert {kind for _, kind in events_of(old)} <= FIRST_EVENTS and events_of(old)[-1][1] == "anchor.closed"
        assert len({kind for _, kind in events_of(new)} - FIRST_EVENTS) == 5


@run_async
async def test_a_picture_is_uploaded_prepared_and_fetched_as_documented():
    Image.frombytes("RGB", (300, 300), Random(0).randbytes(270_000)).save(file := BytesIO(), "WEBP", lossless=True)
    data, size = file.getvalue(), limits.CHUNK_BYTES
    picture = {
        "kind": "picture",
        "id": sha256(data).hexdigest(),
        "media_type": "image/webp",
        "size": len(data),
        "width": 1,
        "height": 1,
    }
    async with open_lab(setup=TRIP, speed=20) as lab:
        client = await lab.connect(features="conversation")
        wanted = await client.ask("say", "s", number=1, text="", pictures=[picture])
        assert wanted["missing"] == {picture["id"]: [0, 1, 2]}
        for index in range(3):
            chunk = base64.b64encode(data[index * size : (index + 1) * size]).decode()
            await client.send("chunk", picture_id=picture["id"], index=index, data=chunk)
        assert (await client.ask("say", "s", number=1, text="", pictures=[picture]))["type"] == "ack"
        (shown,) = (await client.ask("attach", "a"))["messages"][0]["parts"]
        fetched = await client.ask("fetch", "f", picture_id=shown["id"], index=0)
        assert (shown["width"], sha256(base64.b64decode(fetched["data"])).hexdigest()) == (300, shown["id"])
        await client.send("chunk", picture_id="p", index=0, data="AAAA")
        refused = await client.ask("say", "t", number=2, text="", pictures=[picture | {"id": "p", "size": 3}])
        assert refused["refusal"]["reason"] == "not_a_picture"


@run_async
async def test_snapshots_pages_and_directories_stay_under_a_megabyte():
    long = History("trip", messages=("长" * limits.MESSAGE_CHARACTERS,) * 8)
    many = (History(f"c{number}", messages=("文" * 120,), title="题" * 200) for number in range(900))
    async with open_lab(setup=Setup(history=(long, *many)), speed=20) as lab:
        client = await lab.connect()
        messages = (await client.ask("attach", "a"))["messages"].copy()
        while messages[0]["position"]:
            messages[:0] = (await client.ask("history", f"h{len(messages)}", before=messages[0]["position"]))[
                "messages"
            ]
        listed = (await client.ask("list", "l"))["conversations"].copy()
        while len(listed) < 901:
            listed += (await client.next("directory"))["conversations"]
        assert [message["position"] for message in messages] == list(range(8))
        assert max(len(json.dumps(frame, ensure_ascii=False).encode()) for frame in client.seen) < 2**20


@run_async
async def test_thousands_of_facts_reach_a_client_in_frames_of_a_modest_size(tmp_path):
    facts = {f"fact {number}": "é" * 2_000 for number in range(1_100)}
    async with open_lab(setup=TRIP) as lab, standalone(lab.gateway.link, tmp_path) as app:
        lab.act(actions.Launch("desktop"))
        lab.act(actions.Join("desktop", "trip"))
        lab.act(actions.Say("desktop", "Note these", reply="Noted", remember=facts))
        lab.act(actions.Say("desktop", "What do you remember?", pace=1_000))
        lab.session.advance(3_000)
        assert len(lab.texts()) == 4
        client = await lab.connect()
        await client.ask("attach", "a")
        assert max(len(json.dumps(frame, ensure_ascii=False).encode()) for frame in client.seen) < 2**21
        assert {record["key"] for frame in client.seen for record in frame.get("records", ())} == facts.keys()
        app.session.act(actions.Join(app.name, "trip"))
        await until(app.session, lambda: app.client().thread)
        assert app.client().thread.facts.keys() == facts.keys()


@run_async
async def test_the_standalone_surface_sends_and_shows_pictures_approves_searches_and_deletes(tmp_path):
    Image.frombytes("RGB", (900, 900), Random(0).randbytes(2_430_000)).save(file := BytesIO(), "JPEG")
    photo = picture_from(file.getvalue())
    async with open_lab(setup=TRIP, speed=5) as lab, standalone(lab.gateway.link, tmp_path) as app:

        async def after(action, holds):
            app.session.act(action)
            await until(app.session, lambda: holds(app.client()))

        def has_both_pictures(client):
            return [client.pictures.state(each.id) for each in client.thread.pictures()] == ["here", "here"]

        await after(actions.Join(app.name, "trip"), lambda client: client.thread)
        await after(actions.Say(app.name, "book a room", attach=(photo,)), lambda client: client.question)
        await after(actions.Approve(app.name), lambda client: client.thread.messages[1:] and has_both_pictures(client))
        assert lab.world.picture(photo.picture.id) == photo.data
        await after(actions.Search(app.name, "riverside"), lambda client: client.listing.hits)
        await after(actions.Delete(app.name), lambda client: not client.listing.conversations)
        assert [effect.name for effect in lab.world.outside.effects(("mira", "trip"))] == ["book"]
