from textwrap import dedent

import pytest
from msgspec.structs import replace
from tests.helpers.recorded_run import REPLY, SECRETS, Person, saved_state
from tests.helpers.scenarios import ROOT, TRIP

from anchorlab.protocol import frames
from anchorlab.protocol.agent import Chunk
from anchorlab.scenario.checks import Subject, subjects_in, usual_choice
from anchorlab.scenario.expect import conversation_holds, surface_shows
from anchorlab.scenario.explore.schedules import Schedule
from anchorlab.scenario.format import Expect, Scenario, Wait, place
from anchorlab.scenario.runner import Runner, run_scenario
from anchorlab.scenario.save.recorder import CannotRecord, NeedsItsStart, TooLarge, record_scenario
from anchorlab.scenario.timetravel.recording import Recording
from anchorlab.scenario.timetravel.run_snapshot import exact_steps, snapshot_of
from anchorlab.scenario.yaml_io.carried import carried_pictures
from anchorlab.scenario.yaml_io.reader import parse_scenario, read_scenario
from anchorlab.scenario.yaml_io.writer import scenario_text
from anchorlab.sim import actions
from anchorlab.sim.actions import Crash, Cut, Heal, Join, Launch, Say, Type
from anchorlab.sim.setup import History


def replayed_text(recording):
    """The file's text, once a run of that text has shown and stored what the recorded one did."""
    scenario = record_scenario(snapshot_of(recording))
    text = scenario_text(scenario)
    runner, world = Runner(parse_scenario(text, carried=carried_pictures(scenario))), recording.world
    while runner.current:
        runner.step()
    assert runner.outcome().passed, runner.outcome().message
    for name in world.surfaces:
        assert surface_shows(runner.world, name) == surface_shows(world, name)
    for key in world.monitor.by_conversation:
        for what in ("stored", "turns", "recall"):
            assert conversation_holds(runner.world, key, what) == conversation_holds(world, key, what)
    return text


def test_a_clicked_run_reads_as_if_it_was_written():
    person = Person().begin().do(Launch("avatar"), Join("avatar", "trip"))
    person.say("desktop", "Plan Saturday", reply=REPLY, then_ms=533).do(Crash("avatar"), Launch("avatar")).idle(9_999)
    person.recording.add_check(Expect("avatar", count=2))
    assert replayed_text(person.type("avatar", "And Sun").recording) == dedent(f"""\
        steps:
          - launch: desktop
          - start: {{surface: desktop, conversation: trip, title: Kyoto trip}}
          - launch: avatar
          - join: {{surface: avatar, conversation: trip}}
          - wait: settled
          - say: {{surface: desktop, text: Plan Saturday, reply: {REPLY}}}
          - wait: {{event: turn.text_delta, count: 3, surface: avatar}}
          - crash: avatar
          - wait: settled
          - launch: avatar
          - wait: spoken
          - expect: {{surface: avatar, count: 2}}
          - type: {{surface: avatar, text: And Sun}}
        """)


def test_a_draft_is_kept_where_a_crash_or_a_check_meets_it():
    person = Person().begin().type("desktop", "Hel").do(Crash("desktop"), Launch("desktop")).type("desktop", "Hello")
    person.recording.add_check(Expect("desktop", draft="Hello"))
    steps = parse_scenario(replayed_text(person.say("desktop", "Hello there").recording)).steps
    assert [placed.step.text for placed in steps if isinstance(placed.step, Type)] == ["Hel", "Hello"]


def test_a_stop_inside_one_instant_is_exact():
    person = Person().begin().do(Say("desktop", "Hi", reply=REPLY), then_ms=0)
    client = person.world.surfaces["desktop"].client
    person.world.clock.run(2**62, lambda: not client.store.outbox and client.thread.messages)
    assert person.world.clock.next_due_ms() == person.world.clock.now_ms
    assert "- cut: desktop" in replayed_text(person.do(Cut("desktop")).recording)
    exact = Runner(Scenario(place(exact_steps(person.snapshot()).steps)))
    while exact.current:
        exact.step()
    assert exact.world.trace.sha256 == person.world.trace.sha256


@pytest.mark.parametrize("seed", range(12))
def test_random_runs_replay(seed):
    schedule = Schedule(seed)
    recording = Recording(schedule.world)
    schedule.run()
    assert replayed_text(recording).count("\n  - ") <= schedule.length + 5


def test_a_silent_link_takes_a_round_time():
    person = Person().begin().do(actions.Blackhole("desktop"), then_ms=14_567).do(Heal("desktop"), then_ms=9_876)
    waits = [p.step for p in parse_scenario(replayed_text(person.recording)).steps if isinstance(p.step, Wait)]
    assert waits == [Wait(until="settled"), Wait(15_000), Wait(until="settled")]


def answer_by_model(person):
    person.do(actions.UseModel("tiny")).say("desktop", "Who are you?", then_ms=412)
    (turn_id,) = person.world.model_agent.waiting
    chunks = (Chunk("A "), Chunk("model,\n# of: "), Chunk("sorts."), Chunk(done=True))
    return person.do(*(actions.ModelChunk(turn_id, chunk) for chunk in chunks), then_ms=23).idle(5_000)


def test_a_model_and_a_program_replay_without_either():
    person = answer_by_model(Person().begin()).do(actions.Connect("web-app1"))
    person.do(actions.Transmit("web-app1", frames.Say("r1", *TRIP, number=1, text="From outside")))
    text = replayed_text(person.recording)
    assert (text.count("model_chunk"), text.count("transmit")) == (4, 1)


def test_what_a_saved_run_touched_is_carried_over():
    person = answer_by_model(Person(saved_state()).do(Launch("desktop")))
    text = replayed_text(person.recording)
    assert parse_scenario(text).history[0].messages == ("I am vegetarian", "Noted.")
    assert [secret for secret in SECRETS if secret in text] == []


def test_a_saved_draft_is_carried_over():
    assert "text: And Sunday" in replayed_text(Person(saved_state()).do(Launch("desktop")).recording)


def test_a_start_that_no_scenario_can_hold_is_refused():
    start = saved_state(lambda person: person.do(Cut("desktop"), Say("desktop", "Never sent")))
    with pytest.raises(NeedsItsStart):
        record_scenario(Person(start).do(Launch("desktop")).snapshot())


def test_a_thread_too_long_for_a_file_is_refused():
    start = Person(history=(History("trip", messages=("x" * 60_000,) * 100),)).world.workspace.image()
    with pytest.raises(TooLarge):
        record_scenario(Person(start).do(Launch("web"), Join("web", "trip")).snapshot())


def test_a_replay_that_ends_elsewhere_is_refused():
    snapshot = Person().begin().say("desktop", "Hello").snapshot()
    with pytest.raises(CannotRecord):
        record_scenario(replace(snapshot, marks=(*snapshot.marks[:-2], snapshot.marks[-1])))


def test_what_a_flaw_broke_is_declared():
    runner = Runner(read_scenario(ROOT / "resources/stories/flaws/no-outbox.yaml"))
    recording = Recording(runner.world)
    runner.run()
    scenario = record_scenario(snapshot_of(recording))
    assert (scenario.violates, run_scenario(scenario).passed) == ("once", True)


def test_every_check_on_offer_passes_and_can_be_saved():
    person = Person().begin().do(Launch("web"), Crash("web"), Launch("avatar"))
    person.say("desktop", "Option #2: 007", reply="No", remember={"a: b": "yes"})
    subjects = subjects_in(person.world)
    for subject in subjects:
        person.recording.add_check(subject.expect(subject.values(person.world)))
    assert replayed_text(person.recording).count("- expect") == len(subjects) == 4
    assert usual_choice(Subject("desktop").values(person.world)) == {"connection", "conversation", "messages"}
