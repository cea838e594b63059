from tests.helpers.scenarios import ON_BOTH, play

from anchorlab.protocol import events


def test_a_message_during_a_turn_is_queued_and_the_thread_is_ordered_by_turn():
    play("""
        - say: {surface: desktop, text: A, reply: one two three, pace: 1}
        - wait: {event: turn.text_delta}
        - say: {surface: desktop, text: B, reply: four}
        - wait: 100ms
        - expect: {conversation: trip, turns: [streaming, accepted]}
        - expect: {surface: desktop, messages: [A, B], streaming: one}
        - wait: settled
        - expect: {surface: desktop, messages: [A, one two three, B, four]}
    """)


def test_reject_policy_refuses_and_keeps_the_text():
    play(
        """
        - say: {surface: desktop, text: A, reply: one two}
        - say: {surface: desktop, text: B}
        - wait: settled
        - expect: {surface: desktop, messages: [A, one two], refused: [B], error: failed_precondition}
        - crash: desktop
        - launch: desktop
        - dismiss: {surface: desktop, text: B, edit: true}
        - expect: {surface: desktop, refused: [], draft: B}
        """,
        "busy: reject",
    )


def test_interrupt_policy_keeps_the_text_so_far_and_remembers_nothing():
    play(
        """
        - say: {surface: desktop, text: A, reply: one two three, pace: 1, remember: {a: b}}
        - wait: {event: turn.text_delta, count: 2}
        - say: {surface: desktop, text: B, reply: four}
        - wait: settled
        - expect: {conversation: trip, turns: [interrupted, completed], stored: [A, one two, B, four], recall: {}}
        """,
        "busy: interrupt",
    )


def test_the_33rd_queued_turn_is_refused():
    play("""
        - repeat: {times: 33, steps: [say: {surface: desktop, text: A, reply: B}]}
        - say: {surface: desktop, text: Too many}
        - wait: settled
        - expect: {surface: desktop, count: 66, refused: [Too many], error: resource_exhausted}
    """)


def test_message_length_limit_is_exact_and_a_blank_message_is_refused():
    play(f"""
        - say: {{surface: desktop, text: {"é" * 65_536}, reply: Long}}
        - say: {{surface: desktop, text: {"x" * 65_537}}}
        - wait: settled
        - expect: {{surface: desktop, count: 2, error: resource_exhausted}}
        - say: {{surface: desktop, text: "  "}}
        - wait: settled
        - expect: {{surface: desktop, count: 2, error: invalid_argument}}
    """)


def test_a_restart_interrupts_the_running_turn_and_runs_the_queued_one_with_its_script():
    play("""
        - say: {surface: desktop, text: A, reply: one two three, pace: 1}
        - say: {surface: desktop, text: B, reply: four, remember: {n: 4}}
        - wait: {event: turn.text_delta}
        - crash: runtime
        - launch: runtime
        - wait: settled
        - expect: {conversation: trip, turns: [interrupted, completed], stored: [A, B, four], recall: {n: 4}}
        - expect: {surface: desktop, caught_up_by: snapshot}
    """)


def test_a_late_stop_never_hits_a_later_turn():
    play(
        """
        - say: {surface: desktop, text: A, reply: one two, pace: 1}
        - wait: {event: turn.text_delta, surface: web}
        - hold: {link: web, direction: to-runtime}
        - stop: web
        - say: {surface: desktop, text: B, reply: three four five, pace: 1}
        - wait: {event: turn.text_delta, count: 2}
        - heal: web
        - wait: settled
        - expect: {conversation: trip, turns: [completed, completed]}
        """,
        start=ON_BOTH,
    )


def test_a_late_stop_never_hits_a_retry_of_the_same_message():
    play(
        """
        - say: {surface: desktop, text: A, reply: one two three, pace: 1, fail_after: 1}
        - wait: {event: turn.text_delta, surface: web}
        - hold: {link: web, direction: to-runtime}
        - stop: web
        - wait: {event: turn.failed, surface: desktop}
        - retry: desktop
        - wait: {event: turn.text_delta}
        - heal: web
        - wait: settled
        - expect: {conversation: trip, turns: [failed, completed], stored: [A, one two three]}
        """,
        start=ON_BOTH,
    )


def test_a_stop_typed_offline_ends_the_unsent_message_only():
    play("""
        - cut: desktop
        - say: {surface: desktop, text: A, reply: never}
        - expect: {surface: desktop, can_stop: true}
        - stop: desktop
        - crash: desktop
        - heal: desktop
        - launch: desktop
        - wait: settled
        - expect: {conversation: trip, turns: [interrupted], stored: [A]}
    """)


def test_retry_is_refused_when_the_last_turn_left_a_reply():
    play("""
        - say: {surface: desktop, text: A, reply: B}
        - wait: settled
        - retry: desktop
        - wait: settled
        - expect: {surface: desktop, error: failed_precondition, messages: [A, B]}
    """)


def test_closing_lets_accepted_turns_finish_and_leaves_the_thread_readable():
    runner = play("""
        - say: {surface: desktop, text: A, reply: one two}
        - say: {surface: desktop, text: B, reply: three}
        - close: desktop
        - close: desktop
        - wait: settled
        - expect: {surface: desktop, error: failed_precondition}
        - launch: web
        - join: {surface: web, conversation: trip}
        - say: {surface: web, text: C}
        - wait: settled
        - expect: {surface: web, messages: [A, one two, B, three], refused: [C]}
    """)
    assert len(runner.events.of(events.AnchorClosed)) == 1


def test_sequence_has_no_gaps_and_restarts_with_the_epoch():
    runner = play("""
        - say: {surface: desktop, text: A, reply: B}
        - wait: settled
        - crash: runtime
        - launch: runtime
        - say: {surface: desktop, text: C, reply: D}
    """)
    for epoch in (1, 2):
        numbers = [event.sequence for event in runner.events.seen if event.epoch == epoch]
        assert numbers == list(range(1, len(numbers) + 1)) != []
