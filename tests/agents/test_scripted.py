import json

import pytest
from tests.helpers.scenarios import ON_BOTH, TRIP, play

from anchorlab.agents.phrases import fill, find_phrase
from anchorlab.agents.scripted import pieces_of
from anchorlab.protocol import events
from anchorlab.protocol.values import Script


def chat(*texts, header=""):
    world = play(
        "".join(f"- say: {{surface: web, text: {json.dumps(t, ensure_ascii=False)}}}\n" for t in texts), header, ON_BOTH
    ).world
    return world.surfaces["web"].client.thread.messages[-1].text, world.runtime_store.recall(TRIP)


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("My hotel is near Gion.", {"hotel": "near Gion"}),
        ("my Budget is $1,200.50 and my seat is aisle", {"budget": "$1,200.50", "seat": "aisle"}),
        ("Please remember that the ferry leaves at six", {"note 1": "the ferry leaves at six"}),
        ("我的酒店是祇园旅馆。", {"酒店": "祇园旅馆"}),
        ("记住：周五出发", {"备忘 1": "周五出发"}),
        ("What is my hotel?", {}),
        ("我的酒店是什么？", {}),
    ],
)
def test_it_learns_facts(text, facts):
    assert chat(text)[1] == facts


@pytest.mark.parametrize("question", ["What do you remember?", "what's my hotel", "你记得什么？"])
def test_it_answers_from_its_prompt(question):
    assert "Gion" in chat("My hotel is Gion", question)[0]
    assert "Gion" not in chat(question)[0]


def test_it_says_where_the_conversation_began():
    world = play(
        "- say: {surface: desktop, text: Hello}\n- wait: 3h\n- say: {surface: web, text: Where did we begin}",
        start=ON_BOTH,
    ).world
    assert "**desktop** at 09:00" in world.surfaces["web"].client.thread.messages[-1].text


@pytest.mark.parametrize(("text", "in_chinese"), [("Zebras purr", False), ("斑马会叫", True)])
def test_its_fallback_is_no_echo_and_is_in_the_messages_language(text, in_chinese):
    reply = chat(text)[0]
    assert text not in reply
    assert reply.isascii() != in_chinese


def test_a_users_text_stays_text_in_a_reply():
    assert r"\<b\>\*x\* {name}" in chat("my tag is <b>*x* {name}")[0]


def test_an_authors_rules_come_before_the_common_ones():
    header = """
        agents:
          - id: mira
            name: Nova
            rules: [{when: "book {place}", reply: "{name} booked {place}.", remember: {stay: "{place}"}}]
    """
    assert chat("Hello, book the Ritz", header=header) == ("Nova booked the Ritz.", {"stay": "the Ritz"})


@pytest.mark.parametrize(
    ("phrase", "text", "reply", "filled"),
    [
        ("table for {guest count}", "A table for 4", "For {guest count}", "For 4"),
        ("table for {Guests}", "A table for 4", "For {guests}", "For 4"),
        ("send {amount} to {who}", "Send $1,200.50 to a.b@c.de.", "{who}: {amount}", "a.b@c.de: $1,200.50"),
        ("да", "Ну да!", "Yes", "Yes"),
        ("да", "Когда? Давай", "Yes", None),
        ("कम", "कमी", "Yes", None),
        ("की", "लड़की", "Yes", None),
        ("go to {place} with {who}", "Go to St. Louis with Dr. Lee. Now!", "{place}, {who}", "St. Louis, Dr. Lee"),
        ("table for {guests}", "ｔａｂｌｅ for ４", "For {guests}", "For 4"),
        ("café", "A cafe\u0301, please", "Yes", "Yes"),
        ("订{place}", "请订Ritz", "{place}", "Ritz"),
        ("{a} {b} {c} {d} {e} {f} done", "x " * 5_000, "Yes", None),
    ],
)
def test_a_phrase_matches_as_its_author_meant(phrase, text, reply, filled):
    assert next((fill(reply, slots) for slots in find_phrase(phrase, text)), None) == filled


def test_no_fact_has_an_empty_key():
    assert chat("my   is x")[1] == {}


def test_with_a_reply_nothing_else_is_remembered():
    play(
        """
        - say: {surface: desktop, text: My seat is 4A, reply: Ok}
        - wait: settled
        - expect: {conversation: trip, recall: {}}
    """
    )


def test_a_delta_is_a_word_or_a_chinese_character():
    assert [chunk.text for chunk in pieces_of(Script("Go  to 岚山，OK?\n"))] == [
        "Go  ",
        "to ",
        "岚",
        "山，",
        "OK?\n",
    ]


def test_deltas_keep_their_pace_and_the_reply_commits_with_the_last():
    watched = play("- say: {surface: desktop, text: A, reply: one two three, pace: 4}").events
    at_ms = {
        kind: [t for e, t in zip(watched.seen, watched.times_ms, strict=True) if type(e) is kind]
        for kind in events.EVENT_TYPES.values()
    }
    started = at_ms[events.TurnStarted][0]
    assert [t - started for t in at_ms[events.TextDelta] + at_ms[events.MessageCommitted]] == [400, 650, 900, 900]
