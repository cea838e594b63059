import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.helpers.scenarios import play

from anchorlab.protocol import events
from anchorlab.runtime.sentences import Sentences, voice


def spoken(*deltas):
    sentences = Sentences()
    return [sentence for delta in deltas for sentence in sentences.feed(delta)] + sentences.finish()


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("It costs 3.50 today. Dr. Lee agrees! Really?", ["It costs 3.50 today.", "Dr. Lee agrees!", "Really?"]),
        ("# Plan\n1. **Go** early.\n- See [the map](http://a.b/c)", ["Plan", "Go early.", "See the map"]),
        ("Run it:\n```py\nx = 1. \n```\nDone", ["Run it:", "Done"]),
        ("Look:\n\n    x = 1\n\nThere", ["Look:", "There"]),
        ("Here:\n| a | b |\n|---|---|\n| One. | 2 |\nthree | 4\n\nDone", ["Here:", "Done"]),
        (
            "We leave at 9 a.m. on Jan. 5 from the U.S. embassy. Prof. Lee comes too, approx. 20 min. later.",
            ["We leave at 9 a.m. on Jan. 5 from the U.S. embassy.", "Prof. Lee comes too, approx. 20 min. later."],
        ),
        ("Come at 9 a.m. Then we go. I said no.", ["Come at 9 a.m.", "Then we go.", "I said no."]),
        ("2*4 is *eight*, in 3~5 steps of a\\_b", ["2 × 4 is eight, in 3~5 steps of a_b"]),
        ("See https://www.example.com/a?b=c_d. Enjoy 🎉👩‍👩‍👧!", ["See example.com.", "Enjoy!"]),
        ("见https://example.com/a，好吗？👍", ["见example.com，好吗？"]),
        ("(1+2)*3, 2*x, 3 * (4), a*b, 2**3, **2** more", ["(1+2) × 3, 2 × x, 3 × (4), a × b, 2 ^ 3, 2 more"]),
        (r"So \(a_1 \times \frac{b}{2}\) is $x^{2}$, not $5 or $10", ["So a 1 × b / 2 is x^ 2, not $5 or $10"]),
        ("Use [the guide](https://a.com/x_(y)) or a.com/b?c=1 ▶️ at AT&amp;T", ["Use the guide or a.com at AT&T"]),
        ("Day | Place\n:-- | --\nMon | Nara\n\nTea | milk\n- or\nnot | so", ["Tea milk", "or", "not so"]),
        ("周日去岚山。好吗？", ["周日去岚山。", "好吗？"]),
        ("```\nnever closed", []),
    ],
)
def test_what_is_spoken(text, sentences):
    assert spoken(text) == sentences
    assert spoken(*text) == sentences


@given(st.lists(st.sampled_from(["word", " ", ". ", "\n", "```", "**", "1.", "!", "    ", "Dr", "Jan", "5", "|"])))
def test_how_text_is_cut_into_deltas_changes_no_sentence(deltas):
    assert spoken(*deltas) == spoken("".join(deltas))


def test_speech_takes_its_stated_time_and_ends_with_the_mouth_closed():
    assert voice("a" * 28)[0] == 2_000
    duration_ms, mouth = voice("周日去岚山")
    assert (duration_ms, len(mouth), mouth[-1]) == (1_000, 20, "0")
    assert len(set(mouth)) > 2


def test_speech_starts_with_the_first_sentence_and_a_late_avatar_picks_it_up():
    runner = play("""
        - say: {surface: desktop, text: A, reply: This is the first sentence of all. And more., pace: 5, emotion: happy}
        - wait: {event: turn.text_delta, count: 6, surface: desktop}
        - expect: {surface: desktop, speaking: false}
        - wait: {event: presentation.voice_playback_requested}
        - launch: avatar
        - join: {surface: avatar, conversation: trip}
        - wait: 50ms
        - expect: {surface: avatar, speaking: true, streaming: This is the first sentence of all.}
        - wait: spoken
        - expect: {surface: avatar, speaking: false, can_stop: false}
    """)
    first, second = runner.events.of(events.VoiceRequested)
    assert second.start_ms == first.start_ms + first.duration_ms
    poses = [event.activity for event in runner.events.of(events.ActivityRequested)]
    assert poses == ["listening", "thinking", "happy", "idle"]


@pytest.mark.parametrize("ending", ["wait: {event: turn.failed}", "[crash: runtime, launch: runtime]", "stop: desktop"])
def test_failure_restart_and_stop_silence_speech(ending):
    play(f"""
        - say: {{surface: desktop, text: A, reply: {"Unquestionably" * 9}. Two three, pace: 1, fail_after: 2}}
        - wait: 500ms
        - expect: {{surface: desktop, speaking: true}}
        - {ending}
        - wait: settled
        - expect: {{surface: desktop, speaking: false}}
    """)
