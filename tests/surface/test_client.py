from tests.helpers.scenarios import ON_BOTH, TRIP, play


def test_each_conversation_has_its_own_draft_through_a_quit():
    play("""
        - type: {surface: desktop, text: for the trip}
        - start: {surface: desktop, conversation: work}
        - expect: {surface: desktop, draft: ""}
        - type: {surface: desktop, text: for work}
        - quit: desktop
        - launch: desktop
        - expect: {surface: desktop, conversation: work, draft: for work}
        - join: {surface: desktop, conversation: trip}
        - expect: {surface: desktop, draft: for the trip}
        - leave: desktop
        - quit: desktop
        - launch: desktop
        - expect: {surface: desktop, conversation: ""}
    """)


def test_a_waiting_message_goes_to_the_conversation_that_it_was_typed_in():
    play("""
        - cut: desktop
        - say: {surface: desktop, text: For the trip, reply: Ok}
        - start: {surface: desktop, conversation: work}
        - say: {surface: desktop, text: For work, reply: Ok}
        - heal: desktop
        - wait: settled
        - expect: {conversation: trip, stored: [For the trip, Ok]}
        - expect: {conversation: work, stored: [For work, Ok]}
    """)


def test_a_dead_link_is_noticed_within_a_ping_and_its_timeout():
    play("""
        - blackhole: desktop
        - wait: 9s
        - expect: {surface: desktop, connection: live}
        - wait: 4s
        - expect: {surface: desktop, connection: reconnecting}
    """)


def test_the_late_close_of_a_replaced_connection_detaches_nothing():
    play(
        """
        - delay: {link: web, by: 2s}
        - crash: web
        - heal: web
        - launch: web
        - wait: 3s
        - say: {surface: desktop, text: A, reply: B}
        - wait: 500ms
        - expect: {surface: web, messages: [A, B], caught_up_by: snapshot}
        """,
        start=ON_BOTH,
    )


def test_a_late_attach_undoes_no_later_choice():
    play("""
        - start: {surface: desktop, conversation: work}
        - wait: settled
        - reorder: {link: desktop, frame: attach}
        - join: {surface: desktop, conversation: trip}
        - join: {surface: desktop, conversation: work}
        - say: {surface: desktop, text: A, reply: B}
        - wait: 500ms
        - expect: {surface: desktop, conversation: work, messages: [A, B]}
    """)


def test_a_snapshot_replaces_the_pages_that_were_loaded():
    play(
        """
        - join: {surface: desktop, conversation: diary}
        - wait: settled
        - scroll_back: desktop
        - wait: settled
        - expect: {surface: desktop, count: 100}
        - crash: runtime
        - launch: runtime
        - wait: settled
        - expect: {surface: desktop, count: 50}
        """,
        "history: [{conversation: diary, turns: 80}]",
    )


def test_an_outbox_larger_than_the_send_window_arrives_whole_and_in_order():
    texts = [str(number) for number in range(300)]
    says = "".join(f"- say: {{surface: desktop, text: {text}, reply: x}}\n" for text in texts)
    world = play(f"- cut: desktop\n{says}", "busy: interrupt").world
    assert [message.text for message in world.realm_store.messages.rows(*TRIP) if message.from_user] == texts
