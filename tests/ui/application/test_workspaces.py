import sqlite3
from contextlib import closing

import pytest

from anchorlab.preferences import Preferences
from anchorlab.sim.actions import Say, Start
from anchorlab.viewmodel.theme import RESOURCES


@pytest.fixture
def path(tmp_path):
    return tmp_path / "工作 区" / "saved.sqlite"


@pytest.fixture
def person(open_lab, path):
    person = open_lab(path)
    person.say("my secret is zanzibar")
    person.wait(3000)
    return person


def test_a_conversation_is_renamed_and_exported(person, tmp_path):
    person.choose("keeping", "conversations")
    person.fill("title", "<i>../Trip</i>")
    person.click("rename", "export")
    person.give_file(tmp_path / "trip.md")
    assert (tmp_path / "trip.md").read_text().startswith("# <i>../Trip</i>\n\n## You, on desktop")
    person.click("done")
    person.wait(200)
    assert "<i>../Trip</i>" in person.sees("avatar").texts
    assert person.sees("desktop").messages[0] == "my secret is zanzibar"


def test_renaming_disturbs_neither_the_timeline_nor_another_conversations_reply(person):
    run = person.lab.run
    person.lab.apply([Start("avatar", "other"), Say("avatar", "Hi", reply="one two three four five", pace=5)])
    person.wait(700)
    assert person.sees("avatar").streaming
    person.choose("keeping", "conversations")
    person.find("conversations").setCurrentRow(1)
    person.fill("title", "Secrets")
    person.click("rename", "done")
    person.wait(3000)
    assert (person.lab.run, person.sees("avatar").messages) == (run, ("Hi", "one two three four five"))
    assert "Secrets" in person.sees("desktop").texts


def test_the_world_that_a_restart_replaces_runs_no_further(person):
    left = person.lab.session
    left.speed, left.paused = 100_000, False
    left.world.apply(Say("desktop", "hello"))
    ticks = left.world.clock.ticks
    person.lab.restart()
    assert left.world.clock.ticks == ticks
    person.wait(5000)
    assert person.sees("desktop").messages.count("hello") == 1


def test_an_empty_title_is_refused(person):
    person.choose("keeping", "conversations")
    person.fill("title", " ")
    person.click("rename")
    assert "The title is empty" in person.reads("failure")


def test_deleting_asks_first_and_leaves_no_trace_in_the_file(person, path):
    def is_on_disk():
        return any(b"zanzibar" in file.read_bytes() for file in path.parent.iterdir())

    person.choose("keeping", "conversations")
    person.click("delete", "cancel")
    assert is_on_disk()
    person.click("delete", "confirm", "done")
    person.wait(5000)
    assert not is_on_disk()
    assert (person.sees("desktop").conversation, person.world.monitor.violations) == ("", [])


def test_a_new_workspace_is_empty_and_the_old_one_opens_again(person, path, tmp_path):
    person.choose("menu", "new-workspace")
    person.give_file(tmp_path / "other.sqlite")
    person.wait(200)
    assert person.sees("desktop").messages == ()
    assert Preferences.load().workspace == str(tmp_path / "other.sqlite")
    person.choose("menu", "open-workspace")
    person.give_file(path)
    person.wait(200)
    assert len(person.sees("desktop").messages) == 2


def test_a_foreign_file_is_refused_untouched_with_the_choice_of_a_new_workspace(open_lab, tmp_path):
    foreign = tmp_path / "accounts.sqlite"
    with closing(sqlite3.connect(foreign)) as database:
        database.execute("CREATE TABLE accounts (name)")
    before, person = foreign.read_bytes(), open_lab(foreign)
    assert "another program's database" in person.reads()
    person.click("new-workspace")
    person.give_file(tmp_path / "new.sqlite")
    assert (person.reads("keeping"), foreign.read_bytes()) == ("Saved", before)


def test_a_second_lab_is_told_and_may_go_on_without_saving(person, open_lab, path):
    second = open_lab(path)
    assert "open in another Anchor Lab" in second.reads()
    second.click("stay")
    second.wait(200)
    assert (second.reads("keeping"), second.sees("desktop").live) == ("Scratch", True)


def test_a_full_disk_is_said_plainly_and_the_text_is_kept(person):
    workspace = person.lab.workspace
    workspace.read(f"PRAGMA max_page_count = {workspace.read('PRAGMA page_count')[0][0]}")
    person.lab.apply([Say("desktop", "long " * 10_000)])
    assert "disk is full" in person.reads("storage-failure")
    assert person.reads("keeping") == "Not saving"
    workspace.read("PRAGMA max_page_count = 1000000")
    person.say("hello")
    person.wait(3000)
    assert (person.find("storage-failure"), len(person.sees("desktop").messages)) == (None, 4)


def test_the_look_is_changed_everywhere_and_remembered(person):
    person.choose("menu", "light")
    person.choose("menu", "zh")
    assert person.reads("keeping") == "已保存"
    assert "在线" in person.sees("desktop").texts
    assert (Preferences.load().theme, Preferences.load().locale) == ("light", "zh")


def test_own_agents_and_brand_are_loaded_and_put_away(person, tmp_path):
    (tmp_path / "agents.yaml").write_text("- name: Fern\n  fallback: [Water it on Sundays.]\n")
    (tmp_path / "brand.yaml").write_text(f"name: Sprout\nlogo: {RESOURCES / 'stories' / 'branded' / 'logo.svg'}\n")
    for kind in ("agents", "brand"):
        person.choose("menu", kind)
        person.give_file(tmp_path / f"{kind}.yaml")
    person.lab.apply([Start("desktop", "plants", "fern"), Say("desktop", "qwerty")])
    person.wait(3000)
    assert person.sees("desktop").messages[-1] == "Water it on Sundays."
    assert person.lab.surface_windows.windows["desktop"].windowTitle() == "Desktop · Sprout"

    person.choose("menu", "reset-appearance")
    person.wait(200)
    person.say("are you still there")
    person.wait(5000)
    assert person.sees("desktop").messages[:3] == ("qwerty", "Water it on Sundays.", "are you still there")
    assert (person.lab.look.brand, person.world.monitor.violations) == (None, [])


def test_a_bad_brand_file_is_named_and_changes_nothing(person, tmp_path):
    (tmp_path / "brand.yaml").write_text("name: Sprout\nlogo: gone.png\n")
    person.choose("menu", "brand")
    person.give_file(tmp_path / "brand.yaml")
    assert "brand.yaml:2" in person.reads() and "gone.png" in person.reads()
    assert (person.lab.look.brand, Preferences.load().brand) == (None, "")
