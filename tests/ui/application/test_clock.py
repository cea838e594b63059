"""The live clock: pausing, triggers inside stories, and the time of day."""

import pytest

from anchorlab.sim import setup
from anchorlab.sim.actions import Crash

HOUR_MS = 3_600_000
STORY = """steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip}
  - wait: settled
  - pause: Arm it
  - say: {surface: desktop, text: Hi, reply: one two three four five six}
  - wait: WAIT
  - caption: Later
"""


class TimeOfDay:
    def __init__(self, monkeypatch):
        self.now_ms = setup.wall_time_ms()
        monkeypatch.setattr(setup, "wall_time_ms", lambda: self.now_ms)


def last_times_ms(person):
    return [message.at_ms for message in person.world.realm_store.messages.rows("mira", "first")[-2:]]


def test_a_paused_run_stands_still_however_long_the_person_waits(person):
    person.say("hello")
    person.click("pause")
    place = person.world.clock.now_ms, person.world.clock.ticks
    person.wait(3000)
    assert (person.world.clock.now_ms, person.world.clock.ticks) == place
    person.click("pause")
    person.wait(100)
    assert person.world.clock.now_ms == place[0] + 100


@pytest.mark.parametrize("wait", ["3h", "2s", "settled"])
@pytest.mark.parametrize("speed", [1, 20])
@pytest.mark.parametrize("effect", ["pause", "crash"])
def test_a_trigger_acts_at_its_event_inside_a_storys_wait(person, tmp_path, wait, speed, effect):
    (path := tmp_path / "story.yaml").write_text(STORY.replace("WAIT", wait))
    person.features.stories.play(path)
    person.wait(3000)
    person.lab.session.speed = speed
    person.click("triggers")
    person.choose("do", effect)
    person.click("arm", "go-on")
    person.wait(4000)
    first_token = next(
        m for m in person.lab.run.event_log.marks["event", "runtime"] if getattr(m.item, "text", "") == "one "
    )
    if effect == "pause":
        assert (person.lab.session.paused, person.world.clock.ticks) == (True, first_token.ticks)
    else:
        crash = next(timed for timed in person.lab.run.recording.actions if timed.action == Crash("desktop"))
        assert crash.ticks == first_token.ticks


@pytest.mark.parametrize("mid_reply", [False, True])
def test_messages_get_the_time_of_day_after_the_computer_has_slept(open_lab, tmp_path, monkeypatch, mid_reply):
    person, day = open_lab(tmp_path / "saved.sqlite"), TimeOfDay(monkeypatch)
    person.say("good night")
    person.wait(500 if mid_reply else 5000)
    day.now_ms += 8 * HOUR_MS
    person.say("good morning")
    person.wait(5000)
    assert all(0 <= at_ms - day.now_ms < 5000 for at_ms in last_times_ms(person))
    assert (len(person.sees("desktop").messages), person.lab.run.violations) == (4, [])


def test_a_long_pause_is_made_up_only_once_the_reply_has_been_watched(open_lab, tmp_path, monkeypatch):
    person, day = open_lab(tmp_path / "saved.sqlite"), TimeOfDay(monkeypatch)
    person.say("hello")
    person.wait(500)
    person.click("pause")
    day.now_ms += HOUR_MS
    person.click("pause")
    person.wait(100)
    assert person.sees("desktop").streaming
    person.wait(20_000)
    person.say("still there?")
    person.wait(5000)
    assert all(0 <= at_ms - day.now_ms < 30_000 for at_ms in last_times_ms(person))
