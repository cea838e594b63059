import asyncio
import logging
import pickle
import socket
from base64 import b64decode
from contextlib import asynccontextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.helpers.gateway import open_lab, run_async
from tests.helpers.model_server import BREAK, FINISH, HANG, Endlessly, stand_in
from tests.helpers.scenarios import ROOT

from anchorlab.agents.model_reply import Reply
from anchorlab.agents.model_settings import BadSetting, ModelSettings
from anchorlab.pictures import load_picture
from anchorlab.sim.actions import Crash, Launch, Retry, Say, Start, Stop

KEY = "sk-test-0123456789abcdef"


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("ANCHORLAB_API_KEY", KEY)


@asynccontextmanager
async def talking(*scripts, **options):
    async with stand_in(*scripts) as server, open_lab(speed=10) as lab:
        lab.model_bridge.use(ModelSettings(**{"url": server.url, "model": "tiny", **options}))
        lab.act(Launch("desktop"))
        lab.act(Start("desktop", "trip"))
        await lab.until(lab.thread)
        yield lab, server


async def ending(lab, position=0, attempt=1):
    def ended():
        turn = lab.thread().turns.get(position)
        return turn if turn and turn.ended and turn.attempt == attempt else None

    await lab.until(ended)
    return ended()


def ending_with(reason):
    return {"choices": [{"delta": {}, "finish_reason": reason}]}


async def streaming(lab, text):
    await lab.until(lambda: lab.thread().stream and lab.thread().stream.text == text)


@run_async
async def test_a_reply_streams_is_remembered_from_and_replays_with_no_model():
    thought = {"choices": [{"delta": {"reasoning_content": "Hm."}}]}
    first = [thought, {"choices": []}, "Noted", ".<rem", "ember>Diet: vegan</remember>", FINISH, b"[DONE]"]
    async with talking(first, ["Aisle.", FINISH]) as (lab, server):
        lab.act(Say("desktop", "my seat is aisle"))
        lab.act(Say("desktop", "Which seat?"))
        await ending(lab, 2)
        assert lab.texts() == ["my seat is aisle", "Noted.", "Which seat?", "Aisle."]
        assert lab.thread().messages[1].reasoning == "Hm."
        system, *rest = server.requests[1]["messages"]
        assert '{"diet": "vegan", "seat": "aisle"}' in system["content"]
        assert [message["role"] for message in rest] == ["user", "assistant", "user"]
        assert lab.world.surfaces["desktop"].client.listing.agents[0].model == "tiny"
        assert lab.tape.replayed().trace.sha256 == lab.world.trace.sha256
        assert len(server.requests) == 2


@pytest.mark.parametrize("action", [Stop("desktop"), Crash("runtime")], ids=["stop", "crash"])
@run_async
async def test_ending_the_turn_cancels_the_request(action):
    async with talking(["So far", HANG]) as (lab, server):
        lab.act(Say("desktop", "Talk"))
        await streaming(lab, "So far")
        lab.act(action)
        await server.hung_up.wait()
        if action.verb == "stop":
            assert ((await ending(lab)).state, lab.texts()) == ("interrupted", ["Talk", "So far"])


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ((401, {"message": f"Incorrect key {KEY[:12]}***"}), "refused the key in ANCHORLAB_API_KEY."),
        ((429, {"message": "Try again in 20 s"}), "rate limit was reached: Try again in 20 s"),
        ([HANG], "timed out"),
        (["Half", HANG], "timed out"),
        ((400, {"message": "Use less", "code": "context_length_exceeded"}), "prompt is too long"),
        ((400, {"message": "request exceeds the available context size", "code": 400}), "prompt is too long"),
        (["Half"], "ended early"),
        (["Half", BREAK], "ended early"),
        (["Half", {"error": {"message": "out of memory"}}], "The model failed: out of memory"),
        ((500, {"message": f"Bad header Bearer {KEY}"}), "status 500: Bad header Bearer [key]"),
        ([b"<html>"], "not a chat completion"),
        ([{"choices": [{"delta": {"content": 7}}]}], "not a chat completion"),
        ([FINISH], "empty"),
        (["<think>Only thought", ending_with("length")], "length limit before it answered"),
        (["Half a", ending_with("error")], "giving the reason “error”"),
        (["Half a", ending_with("insufficient_system_resource")], "“insufficient_system_resource”"),
        (["Half a", ending_with("tool_calls")], "call a tool"),
        (["Half a", {"choices": [{"delta": {"tool_calls": [{"index": 0}]}}]}, FINISH], "call a tool"),
        ([{"choices": [{"delta": {"refusal": "I cannot."}}]}, FINISH], "declined to answer: I cannot."),
        ((403, {"message": f"No access for {KEY[:9]}…"}), "not allow the use of the model “tiny”: No access for [key]"),
        ((404, {"message": "model 'tiny' not found"}), "has no model “tiny”"),
        ((504, {"message": "The request took too long"}), "status 504"),
        (["Half", Endlessly(b": keep-alive\n\n")], "timed out"),
        (["Half", Endlessly(b'data: {"choices": [{"delta": {"content": ""}}]}\n\n')], "timed out"),
        ([b"[" * 100_000], "not a chat completion"),
        ([b"x" * 3_000_000], "not a chat completion"),
    ],
)
@run_async
async def test_a_failure_names_its_cause_without_the_key_and_retry_works(script, cause, caplog):
    caplog.set_level(logging.DEBUG)
    async with talking(script, ["Better.", FINISH], timeout_s=0.5 if cause == "timed out" else 30) as (lab, server):
        lab.act(Say("desktop", "my seat is aisle"))
        turn = await ending(lab)
        assert turn.state == "failed"
        assert cause in turn.cause
        assert lab.thread().facts == {}
        lab.act(Retry("desktop"))
        await ending(lab, attempt=2)
        assert lab.texts() == ["my seat is aisle", "Better."]
        assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
        assert KEY[:12].encode() not in pickle.dumps((lab.world, lab.tape.actions, caplog.text))


@run_async
async def test_a_conversation_that_outgrew_the_model_goes_on_without_its_oldest_messages():
    scripts = ["Long. " * 50, FINISH], ["Two.", FINISH], (400, {"message": "too many tokens"}), ["Three.", FINISH]
    async with talking(*scripts) as (lab, server):
        for text in ("One?", "Two?", "Three?"):
            lab.act(Say("desktop", text))
        assert (await ending(lab, 4)).state == "failed"
        lab.act(Retry("desktop"))
        await ending(lab, 4, attempt=2)
        assert [message["content"] for message in server.requests[3]["messages"][1:]] == ["Two?", "Two.", "Three?"]


@run_async
async def test_a_prompt_that_was_too_long_once_costs_no_later_turn_its_history():
    too_long, fine = (500, {"message": "Context size has been exceeded."}), ["Fine.", FINISH]
    async with talking(fine, too_long, fine, fine, too_long, fine) as (lab, server):
        for position, text in enumerate(("One?", "Two?", "Three?", "Four?", "Five?")):
            lab.act(Say("desktop", text))
            turn = await ending(lab, 2 * position)
        assert [len(request["messages"]) for request in server.requests] == [2, 4, 4, 6, 8, 4]
        assert turn.state == "completed"


@pytest.mark.parametrize(
    ("script", "text", "reasoning"),
    [
        (
            ["\n<th", "ink><remember>a: b</remember></th", "ink>\n\nYes", FINISH],
            "Yes",
            "<remember>a: b</remember>",
        ),
        (["Use <think>a</think> tags", FINISH], "Use <think>a</think> tags", ""),
        (["Whole", FINISH, HANG], "Whole", ""),
        (["Whole", b"[DONE]", HANG], "Whole", ""),
        (["A \ud83d", "\ude00", FINISH], "A 😀", ""),
        (["<think>", *["t" * 50_000] * 4, "</think>At last", FINISH], "At last", "t" * 65_536),
        ([f"Yes<remember>{' ' * 1_900}</remember>", FINISH], f"Yes<remember>{' ' * 1_900}</remember>", ""),
    ],
    ids=["think", "think in prose", "stall after stop", "no reason", "split character", "long reasoning", "blank note"],
)
@run_async
async def test_a_whole_reply_is_kept_as_it_was_meant(script, text, reasoning):
    async with talking(script) as (lab, _server):
        lab.act(Say("desktop", "Talk"))
        assert (await ending(lab)).state == "completed"
        reply = lab.thread().messages[1]
        assert (reply.text, reply.reasoning, lab.thread().facts) == (text, reasoning, {})


@run_async
async def test_the_users_picture_is_sent_and_a_model_that_refuses_it_still_answers_later_turns():
    file = load_picture(ROOT / "docs" / "images" / "report.png")
    refusal = (500, {"message": "image input is not supported"})
    async with talking(refusal, refusal, ["Fine.", FINISH]) as (lab, server):
        lab.act(Say("desktop", "Look", attach=(file,)))
        assert "did not take the picture" in (await ending(lab)).cause
        picture, text = server.requests[0]["messages"][1]["content"]
        assert (b64decode(picture["image_url"]["url"].partition(",")[2]), text["text"]) == (file.data, "Look")
        lab.act(Say("desktop", "Never mind"))
        assert (await ending(lab, 2)).state == "completed"
        assert server.requests[2]["messages"][1]["content"] == "Look\n\nNever mind"


@run_async
async def test_an_address_without_v1_is_named_as_the_cause():
    async with stand_in() as server, talking(url=server.url.removesuffix("/v1")) as (lab, _other):
        lab.act(Say("desktop", "Hello"))
        assert f"try {server.url}." in (await ending(lab)).cause


@run_async
async def test_no_other_key_is_sent_and_a_missing_one_is_named(monkeypatch):
    monkeypatch.delenv("ANCHORLAB_API_KEY")
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Secret: {KEY}")
    async with talking((401, {"message": "no"})) as (lab, server):
        lab.act(Say("desktop", "Hello"))
        assert "Set ANCHORLAB_API_KEY" in (await ending(lab)).cause
        assert KEY not in str(server.headers)


@run_async
async def test_a_server_that_is_down_is_named():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # bound and not listening, so that it refuses
        url = f"http://127.0.0.1:{ours.getsockname()[1]}/v1"
        async with talking(url=url) as (lab, _server):
            lab.act(Say("desktop", "Hello"))
            assert (await ending(lab)).cause == f"The model at {url} cannot be reached."


@run_async
async def test_a_proxy_variable_that_cannot_be_used_fails_the_turn(monkeypatch):
    monkeypatch.setattr("anchorlab.agents.model._LOCAL_HOSTS", ())  # so that the stand-in counts as far away
    monkeypatch.setenv("ALL_PROXY", "nonsense://127.0.0.1")
    async with talking() as (lab, _server):
        lab.act(Say("desktop", "Hello"))
        assert "Check the proxy" in (await ending(lab)).cause


@run_async
async def test_an_endless_reply_is_cut_off_and_says_so():
    async with talking(["```\n", *["x" * 9_000] * 9, HANG]) as (lab, server):
        lab.act(Say("desktop", "Talk"))
        await ending(lab)
        await server.hung_up.wait()
        assert len(lab.texts()[1]) <= 65_536
        assert "Cut off" in lab.texts()[1]


@run_async
async def test_directed_replies_and_other_worlds_do_not_call_the_model():
    async with talking(["Half", HANG]) as (lab, server):
        lab.act(Say("desktop", "Directed", reply="As written."))
        await ending(lab)
        lab.act(Say("desktop", "Free"))
        await streaming(lab, "Half")
        lab.session.replace_world(branch := lab.tape.replayed())
        await server.hung_up.wait()
        lab.world = branch
        lab.model_bridge.set_session(lab.session)
        assert "before it had finished" in (await ending(lab, 2)).cause
        assert len(server.requests) == 1


@run_async
async def test_chunks_wait_while_the_lab_is_paused():
    async with talking(["One ", "two.", FINISH]) as (lab, _server):
        lab.act(Say("desktop", "Count"))
        await lab.until(lambda: lab.model_bridge._requests)
        lab.session.paused = True
        await asyncio.gather(*lab.model_bridge._requests.values())
        assert lab.tape.actions[-1].action.verb == "say"
        lab.session.paused = False
        await ending(lab)
        assert lab.texts() == ["Count", "One two."]


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(["a < b ", "<rem", "<remember>", "</remember>", "k: v", "\n", "<think>", "</think>"])),
    st.data(),
)
def test_notes_and_reasoning_come_out_the_same_however_the_stream_is_cut(parts, data):
    def sorted_out(deltas):
        reply = Reply()
        chunks = [*filter(None, (reply.feed(delta, "") for delta in deltas)), reply.finish("stop", {})]
        return "".join(c.text for c in chunks), "".join(c.reasoning for c in chunks), chunks[-1].remember

    text = "".join(parts) + "</think>End"
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)), max_size=6)))
    shown, _reasoning, facts = whole = sorted_out([text])
    assert sorted_out([text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]) == whole
    assert facts or text.lstrip().startswith("<think>") or shown == text


@pytest.mark.parametrize(
    "fields",
    [
        {"url": "localhost:8080"},
        {"url": "http://localhost:port/v1"},
        {"url": f"http://me:{KEY}@localhost/v1"},
        {"url": f"http://localhost/v1?key={KEY}"},
        {"key_variable": KEY},
        {"model": " "},
        {"timeout_s": float("nan")},
    ],
)
def test_bad_settings_are_refused_without_repeating_them(fields):
    with pytest.raises(BadSetting) as raised:
        ModelSettings(**{"url": "http://localhost/v1", "model": "tiny", **fields})
    assert [raised.value.field] == list(fields)
    assert KEY not in str(raised.value)
