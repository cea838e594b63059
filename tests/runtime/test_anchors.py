from tests.helpers.scenarios import ON_BOTH, TRIP, play

from anchorlab.protocol import frames
from anchorlab.protocol.values import Script
from anchorlab.runtime.store import END
from anchorlab.sim import actions
from anchorlab.sim.world import World


def test_messages_behind_a_refused_open_are_refused_and_the_surface_stays_where_it_was():
    play("""
        - launch: web
        - start: {surface: web, conversation: mine}
        - wait: settled
        - start: {surface: web, conversation: trip}
        - say: {surface: web, text: Not for that thread}
        - wait: settled
        - expect: {surface: web, conversation: mine, error: already_exists, refused: [Not for that thread]}
        - expect: {conversation: trip, turns: []}
    """)


def test_unknown_agents_other_users_and_no_choice_are_refused():
    play("""
        - launch: {node: web, user: guest}
        - say: {surface: web, text: Anyone}
        - expect: {surface: web, error: failed_precondition, refused: [Anyone]}
        - start: {surface: web, conversation: x, agent: nobody}
        - wait: settled
        - expect: {surface: web, error: not_found, conversation: ""}
        - join: {surface: web, conversation: trip}
        - wait: settled
        - expect: {surface: web, error: permission_denied, conversation: ""}
        - start: {surface: web, conversation: " "}
        - wait: settled
        - expect: {surface: web, error: invalid_argument}
    """)


def test_another_users_conversations_are_not_listed():
    world = play("- launch: {node: web, user: guest}\n- say: {surface: desktop, text: Private}").world
    assert list(world.surfaces["desktop"].client.listing.conversations) == [TRIP]
    assert not world.surfaces["web"].client.listing.conversations


def test_a_lost_refusal_is_repeated_even_after_a_restart():
    play("""
        - close: desktop
        - wait: settled
        - drop: {link: desktop, frame: error}
        - say: {surface: desktop, text: Late}
        - wait: 100ms
        - crash: runtime
        - launch: runtime
        - wait: settled
        - expect: {surface: desktop, refused: [Late], outbox: []}
    """)


def test_a_short_absence_is_replayed_and_a_long_one_gets_a_snapshot():
    play(
        f"""
        - cut: web
        - say: {{surface: desktop, text: A, reply: {"word " * 900}, pace: 1000}}
        - wait: settled
        - heal: web
        - wait: settled
        - expect: {{surface: web, caught_up_by: replay, count: 2}}
        - cut: web
        - say: {{surface: desktop, text: B, reply: {"word " * 1000}, pace: 1000}}
        - wait: settled
        - heal: web
        - wait: settled
        - expect: {{surface: web, caught_up_by: snapshot, count: 4}}
        """,
        start=ON_BOTH,
    )


def test_the_runtime_holds_a_bounded_tail_and_all_that_realm_lacks():
    chatter = "- repeat: {times: 150, steps: [say: {surface: desktop, text: A, reply: B}, wait: 500ms]}\n"
    world = play(chatter).world
    assert len(world.runtime_store.messages.before(TRIP, END, 1_000)) == 102
    play(
        "- cut: realm\n"
        + chatter
        + """
- crash: runtime
- launch: runtime
- heal: realm
- launch: web
- join: {surface: web, conversation: trip}
- wait: settled
- repeat: {times: 6, steps: [scroll_back: web, wait: settled]}
- expect: {surface: web, count: 300}
"""
    )


def test_a_page_includes_messages_that_have_not_reached_realm():
    play("""
        - drop: {link: realm, frame: append, count: 100000}
        - repeat: {times: 40, steps: [say: {surface: desktop, text: A, reply: B}, wait: 500ms]}
        - launch: web
        - join: {surface: web, conversation: trip}
        - wait: 100ms
        - scroll_back: web
        - wait: 1s
        - expect: {surface: web, count: 80}
    """)


def test_a_slow_page_does_not_delay_a_stop():
    play(
        """
        - launch: web
        - join: {surface: web, conversation: diary}
        - wait: settled
        - delay: {link: realm, by: 3s}
        - say: {surface: web, text: A, reply: one two three, pace: 1}
        - wait: {event: turn.text_delta, surface: web}
        - scroll_back: web
        - stop: web
        - wait: 50ms
        - expect: {surface: web, count: 52, streaming: ""}
        - wait: settled
        - expect: {surface: web, count: 102}
        """,
        "history: [{conversation: diary, turns: 100}]",
    )


class Socket:
    def __init__(self, world, name):
        self.frames, self._world, self._name = [], world, name
        world.apply(actions.Connect(name))
        world.remotes[name].outlet = self

    def ask(self, frame):
        self._world.apply(actions.Transmit(self._name, frame))
        self._world.clock.run(self._world.clock.now_ms + 50)
        return self.frames[-1]

    def send(self, frame):
        self.frames.append(frame)


def test_a_stop_that_names_a_turn_of_another_anchor_is_not_found():
    socket = Socket(World(), "web-x")
    socket.ask(frames.Open("a", "mira", "one", number=1))
    socket.ask(frames.Open("b", "mira", "two", number=2))
    socket.ask(frames.Say("c", "mira", "one", number=3, text="Tell me a story"))
    answer = socket.ask(frames.Stop("d", "mira", "two", number=4, message_id="web-x:3"))
    assert answer.refusal.code == "not_found"
    assert socket.ask(frames.Say("e", "mira", "one", number=0, text="Hi")).refusal.code == "invalid_argument"


def test_a_snapshot_reaches_back_to_the_running_turn_behind_a_page_of_stopped_messages():
    socket = Socket(World(), "web-x")
    socket.ask(frames.Open("a", *TRIP, number=1))
    socket.ask(frames.Say("b", *TRIP, number=2, text="Slow", script=Script("one two", pace=0.01)))
    for number in range(3, 113, 2):
        socket.ask(frames.Say("c", *TRIP, number=number, text="Never mind"))
        socket.ask(frames.Stop("d", *TRIP, number=number + 1, message_id=f"web-x:{number}"))
    snapshot = socket.ask(frames.Attach("e", *TRIP))
    assert (snapshot.messages[0].text, len(snapshot.messages), snapshot.stream.text) == ("Slow", 56, "one ")
