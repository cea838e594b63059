"""Runs with pictures, tools and art in them, saved as scenarios and bug reports."""

import zipfile

import pytest
from tests.helpers.conversation import BOOKING, PICTURE, png
from tests.helpers.recorded_run import Person, saved_state
from tests.helpers.scenarios import ROOT

from anchorlab.agents.profile import AgentProfile, Art, Brand
from anchorlab.pictures import picture_from
from anchorlab.protocol.content import FollowUp, Tool
from anchorlab.scenario.expect import conversation_holds
from anchorlab.scenario.runner import run_scenario
from anchorlab.scenario.save.bug_report import make_report
from anchorlab.scenario.save.bundle import open_runner
from anchorlab.scenario.save.recorder import NeedsItsStart, record_scenario
from anchorlab.scenario.yaml_io.reader import read_scenario
from anchorlab.scenario.yaml_io.writer import write_scenario
from anchorlab.sim import actions
from anchorlab.viewmodel.look import Look

PRIVATE = picture_from(png("#0a0b0c"))


def booked(person):
    person.do(actions.AddPicture("desktop", PICTURE)).say("desktop", "Like this", reply=BOOKING)
    return person.do(actions.Launch("web"), actions.Lock("web"), actions.Approve("web")).idle(5_000)


def with_a_private_question(person):
    person.do(actions.Join("desktop", "private"))
    person.say("desktop", "Look", attach=(PRIVATE,), reply="Seen.", follow_up=FollowUp(10**9, "private news"))
    person.say("desktop", "Call", reply=(Tool("private-lookup"), Tool("call", ask="A private question?")))
    person.do(actions.AddPicture("desktop", PRIVATE), actions.Join("desktop", "trip"))


def test_a_saved_scenario_brings_its_pasted_picture(tmp_path):
    write_scenario(record_scenario(booked(Person().begin()).snapshot()), path := tmp_path / "run.yaml")
    assert [file.read_bytes() for file in (tmp_path / "pictures").iterdir()] == [PICTURE.data]
    assert run_scenario(read_scenario(path)).passed


def test_a_saved_start_with_parts_needs_a_report():
    start = saved_state(lambda person: person.say("desktop", "Look", attach=(PICTURE,)))
    with pytest.raises(NeedsItsStart):
        record_scenario(Person(start).do(actions.Launch("desktop")).snapshot())


def test_a_report_has_its_pictures_art_and_brand_and_nothing_of_a_conversation_that_only_waits(tmp_path):
    (tmp_path / "face.png").write_bytes(face := png("#ffaa00"))
    agent = AgentProfile("mira", "Juno", picture=tmp_path / "face.png", art=Art(happy=tmp_path / "gone.png"))
    look = Look(brand=Brand("Juniper", logo=tmp_path / "face.png"))
    person = booked(
        Person(saved_state(with_a_private_question), agents=(agent,)).do(actions.Launch("desktop")).say("desktop", "Hi")
    )
    report = make_report(person.snapshot(), look)
    (path := tmp_path / "a.bug.zip").write_bytes(report.content(look, "It broke", "", {}))
    (tmp_path / "face.png").unlink()
    with zipfile.ZipFile(path) as archive:
        everything = b"".join(archive.read(name) for name in archive.namelist())
    assert report.bundle.manifest.verified and "[asks “Shall I book it?”, to use book]" in report.steps_text(look)
    assert [secret for secret in (b"private", PRIVATE.data, bytes(tmp_path)) if secret in everything] == []
    runner = open_runner(path)
    assert runner.scenario.agents[0].picture.read_bytes() == runner.scenario.brand.logo.read_bytes() == face
    assert runner.run().passed and runner.world.picture(PICTURE.picture.id) == PICTURE.data


def test_the_fixture_of_format_2_plays():
    runner = open_runner(ROOT / "tests" / "fixtures" / "report-format-2.bug.zip")
    assert runner.run().passed and runner.scenario.brand.logo.is_file()
    assert conversation_holds(runner.world, ("mira", "trip"), "effects") == ("search", "book")
