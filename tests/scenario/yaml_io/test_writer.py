import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from anchorlab.agents.profile import AgentProfile, Brand, Rule
from anchorlab.protocol import frames
from anchorlab.protocol.agent import Chunk
from anchorlab.scenario import format
from anchorlab.scenario.explore.schedules import Schedule
from anchorlab.scenario.format import Repeat, Scenario, Wait, place
from anchorlab.scenario.yaml_io.reader import parse_scenario, read_scenario
from anchorlab.scenario.yaml_io.writer import scenario_text, step_text, write_scenario
from anchorlab.sim import actions

TEXTS = st.text() | st.lists(st.sampled_from([*" \n#:,{}[]'\"*&!-?", "1,000", "a", "<<", "好", "😀"])).map("".join)
KEYS = TEXTS.filter(lambda key: key.strip() and len(key) < 100)
SURFACES = st.sampled_from(["desktop", "avatar", "web-2"])
STEPS = st.one_of(
    st.builds(
        actions.Say,
        SURFACES,
        TEXTS,
        st.none() | TEXTS,
        remember=st.dictionaries(KEYS, TEXTS, max_size=2),
        pace=st.floats(0.001, 1_000),
    ),
    st.builds(actions.Delay, SURFACES, st.integers(0, 10**9), st.integers(0, 5_000)),
    st.builds(actions.Crash, SURFACES),
    st.builds(actions.ModelChunk, TEXTS, st.builds(Chunk, TEXTS, done=st.booleans(), error=st.none() | TEXTS)),
    st.builds(actions.Transmit, SURFACES, st.builds(frames.Say, TEXTS, number=st.just(1), text=TEXTS)),
    st.builds(Wait, st.integers(0, 10**9)),
    st.builds(format.Caption, TEXTS),
    st.builds(format.Pause, TEXTS),
    st.builds(format.Expect, SURFACES, st.none() | TEXTS, messages=st.lists(TEXTS, max_size=3).map(tuple)),
)
NESTED = st.recursive(
    STEPS, lambda inner: st.builds(Repeat, st.integers(0, 3), st.lists(inner, max_size=3).map(place)), max_leaves=4
)


def unplaced(steps):
    return place(replace(p.step, steps=unplaced(p.step.steps)) if isinstance(p.step, Repeat) else p.step for p in steps)


def read_back(scenario):
    read = parse_scenario(scenario_text(scenario))
    return replace(read, steps=unplaced(read.steps))


@given(st.builds(Scenario, st.lists(NESTED, max_size=4).map(place), title=TEXTS, seed=st.integers(-9, 9)))
def test_what_is_written_reads_back_the_same(scenario):
    assert read_back(scenario) == scenario


@pytest.mark.parametrize("seed", range(10))
def test_an_explored_schedule_reads_back_the_same(seed, tmp_path):
    schedule = Schedule(seed)
    schedule.run()
    write_scenario(schedule.scenario, tmp_path / "a.yaml")
    read = read_scenario(tmp_path / "a.yaml", as_test=True)
    assert replace(read, steps=place(placed.step for placed in read.steps)) == schedule.scenario


def test_steps_are_written_as_a_person_would():
    steps = [actions.Crash("web"), Wait(1_500), Wait(until="settled"), actions.Say("web", "Hi there", pace=2.0)]
    assert [*map(step_text, steps)] == [
        "crash: web",
        "wait: 1.5s",
        "wait: settled",
        "say: {surface: web, text: Hi there, pace: 2}",
    ]


def test_pictures_are_named_relative_to_the_file(tmp_path):
    (tmp_path / "logo.png").touch()
    (tmp_path / "out").mkdir()
    agent = AgentProfile(name="Nova", picture=tmp_path / "logo.png", rules=(Rule(("hi {name}",), "Hello"),))
    scenario = Scenario((), agents=(agent,), brand=Brand(logo=tmp_path / "logo.png", accent="#FF0000"))
    write_scenario(scenario, tmp_path / "out" / "a.yaml")
    assert "../logo.png" in (tmp_path / "out" / "a.yaml").read_text()
    assert read_scenario(tmp_path / "out" / "a.yaml") == scenario
