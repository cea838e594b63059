"""The control room and the checklist under random input: no exception, and no work lost.

RANDOM_INPUT_SEEDS=200 runs more seeds than the usual few.
"""

import os
from itertools import count
from shutil import copytree

import pytest
from tests.helpers.random_input import RandomInput

from anchorlab.protocol.content import FollowUp, Tool
from anchorlab.scenario.checklist.checklist import EXAMPLE, Checklist
from anchorlab.scenario.timetravel.state import state_of
from anchorlab.sim.actions import Say, Start

SEEDS = range(int(os.environ.get("RANDOM_INPUT_SEEDS", "2")))
STEPS = 300
# `confirm` throws work away on purpose. The rest open the stories' windows, which have their own test.
AVOID = {"confirm", "present", "stories", "export", "new-story", "edit-story", "edit-copy"}
RUN_KEYS = ("F3", "F6", "F7", "F8", "F9", "Ctrl+S", "Ctrl+Shift+S", "Ctrl+Shift+N")
CHECKLIST_KEYS = ("Alt+P", "Alt+F", "Alt+G", "Alt+G", "Alt+N", "Alt+B", "Alt+R", "Alt+Up", "Alt+Down")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_message_can_be_found_again_whatever_is_pressed(open_lab, tmp_path, seed):
    person = open_lab(tmp_path / "saved.sqlite" if seed % 2 else None)
    lab, said, numbers = person.lab, set(), count()
    hands = RandomInput(seed, lambda: [lab.room], AVOID, RUN_KEYS)

    def go_on():
        if hands.random.random() < 0.1 and lab.run.past is None and person.world.is_running("desktop"):
            said.add(text := f"my note{next(numbers)} is kept")
            lab.apply([Say("desktop", text)])
        person.wait(hands.random.choice((0, 0, 30, 400)))

    hands.run(STEPS, go_on)
    history = person.features.recent_runs.history
    history.save(lab.run)
    reopened = {kept.summary.id: history.reopen(kept.summary.id) for kept in history.listed()}
    assert said <= {getattr(timed.action, "text", "") for run in reopened.values() for timed in run.recording.actions}
    if last := reopened.get(history.id_of(lab.run)):
        last.session.world.clock.run_to(person.world.clock.now_ms, person.world.clock.ticks)
        scope = dict.fromkeys(person.world.monitor.by_conversation, 0)
        assert state_of(last.session.world, scope) == state_of(person.world, scope)
    assert person.world.setup.flaws or lab.run.violations == []


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_raises_with_tools_deletions_and_the_surfaces_own_controls(open_lab, tmp_path, seed):
    person = open_lab(tmp_path / "saved.sqlite" if seed % 2 else None)
    lab, numbers = person.lab, count()
    booking = (Tool(name="book", ask="Shall I?", result="Booked"), "Done.")

    def windows():
        return [lab.room] * 2 + [window for name, window in lab.surface_windows.windows.items() if "web" not in name]

    hands = RandomInput(seed, windows, AVOID - {"confirm"}, RUN_KEYS)

    def go_on():
        if hands.random.random() < 0.1 and lab.run.past is None:
            start = [Start("desktop", f"trip-{next(numbers)}")] if hands.random.random() < 0.3 else []
            say = Say("desktop", "Book", reply=booking, remember={"inn": "yes"}, follow_up=FollowUp(2000, "Packed?"))
            lab.apply([*start, say])
        person.wait(hands.random.choice((0, 30, 400, 1000)))

    hands.run(STEPS, go_on)
    assert person.world.setup.flaws or lab.run.violations == []


@pytest.mark.parametrize("seed", SEEDS)
def test_the_checklist_keeps_every_note_and_verdict_whatever_is_pressed(open_lab, qtbot, tmp_path, seed):
    person, folder = open_lab(), tmp_path / "cases"
    copytree(EXAMPLE, folder, ignore=lambda _folder, names: [name for name in names if name[0] in "25"])  # no web
    controller, notes = person.features.checklist, {}
    controller.open(folder)
    qtbot.waitUntil(lambda: controller.session is not None, timeout=60_000)
    session = controller.session
    others = {"close-checklist", "start-over", "open-another", "checklist", "example-checklist"}
    hands = RandomInput(seed, lambda: [person.lab.room], AVOID | others, CHECKLIST_KEYS * 3 + RUN_KEYS)

    def go_on():
        notes[session.index] = session.panel.note.text()
        person.wait(hands.random.choice((0, 30, 400, 1500)))

    hands.run(STEPS, go_on)
    controller.close()
    stored = Checklist(folder)
    assert {index: stored.result(index).note for index in notes} == notes
    assert stored.results == session.checklist.results
