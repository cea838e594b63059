import pytest
from tests.helpers.scenarios import runner_for

from anchorlab.runtime.turns import Turns

SAY = "- say: {surface: desktop, text: Hi, reply: Hello there.}\n- wait: settled\n"


@pytest.mark.parametrize(
    "check",
    [
        "surface: desktop, connection: reconnecting",
        "surface: web, connection: live",
        "surface: desktop, conversation: ''",
        "surface: desktop, messages: [Hi]",
        "surface: desktop, count: 3",
        "surface: desktop, streaming: Hello",
        "surface: desktop, outbox: [Hi]",
        "surface: desktop, refused: [Hi]",
        "surface: desktop, draft: Hi",
        "surface: desktop, error: not_found",
        "surface: desktop, can_stop: true",
        "surface: desktop, speaking: true",
        "surface: desktop, caught_up_by: replay",
        "surface: desktop, shows: [Reconnecting]",
        "conversation: trip, turns: [failed]",
        "conversation: trip, stored: [Hi]",
        "conversation: trip, memory: {a: synced}",
        "conversation: trip, recall: {a: b}",
    ],
)
def test_each_expectation_can_fail(check):
    outcome = runner_for(f"{SAY}- wait: spoken\n- expect: {{{check}}}").run()
    assert (outcome.failure, outcome.line) == ("expect", 9)
    assert "expected:" in outcome.message and "found:" in outcome.message


def test_shows_works_with_no_window():
    assert runner_for(SAY + "- expect: {surface: desktop, shows: [Live, Hello there.]}").run().passed


@pytest.mark.parametrize(
    ("steps", "header", "failure", "message"),
    [
        ("- say: {surface: web, text: Hi}", "", "input", "scenario:6: this step cannot apply: web is not running"),
        ("- wait: {event: turn.failed, count: 2}", "", "timeout", "still waiting for 2 more turn.failed"),
        ("- delay: {link: desktop, by: 1m}\n" + SAY, "", "timeout", "still waiting for desktop to"),
        (SAY, "violates: once", "unbroken", "`once` should have broken"),
        ("- cut: desktop\n" + SAY, "flaws: [no-outbox]", "violation", "scenario:7: once broke"),
        (
            "- cut: desktop\n" + SAY + "- expect: {surface: desktop, outbox: [Hi]}",
            "flaws: [no-outbox]\nviolates: once",
            "expect",
            "outbox of desktop",
        ),
    ],
)
def test_a_failure_says_where_and_why(steps, header, failure, message):
    outcome = runner_for(steps, header).run()
    assert outcome.failure == failure
    assert message in outcome.message


def test_an_exception_in_the_lab_fails_the_scenario(monkeypatch):
    monkeypatch.setattr(Turns, "say", lambda *_: 1 / 0)
    outcome = runner_for(SAY).run()
    assert (outcome.failure, outcome.message.splitlines()[-1]) == ("bug", "ZeroDivisionError: division by zero")


def test_a_run_in_slices_leaves_the_same_trace():
    steps = SAY + "- wait: spoken\n- say: {surface: desktop, text: More}\n- wait: {event: turn.text_delta, count: 3}"
    sliced = runner_for(steps)
    while sliced.current:
        sliced.step(7)
    assert sliced.finish() == runner_for(steps).run()


def test_the_seed_changes_the_trace():
    steps = "- crash: runtime\n- launch: runtime\n" + SAY
    assert len({runner_for(steps, f"seed: {seed}").run().trace_sha256 for seed in (1, 1, 2)}) == 2
