"""The lab on its real clock, as a newcomer first meets it."""

import asyncio

from PySide6.QtCore import QTimer
from tests.helpers.control_room import Person

from anchorlab.ui.automation.qt_input import click

SURFACES = ("desktop", "avatar", "web")


async def visit(path, story):
    """The story runs in a Qt slot, as clicks do: reading the page spins the loop, which a task may not."""
    person, told = Person(), asyncio.get_running_loop().create_future()

    def tell():
        try:
            person.until(lambda: all(person.sees(name).live and person.sees(name).conversation for name in SURFACES))
            told.set_result(story(person))
        except Exception as error:
            told.set_exception(error)

    try:
        person.arrive(path)
        QTimer.singleShot(0, tell)
        return await told
    finally:
        await person.lab.close()


def first_visit(person):
    person.click("triggers")  # a slow machine must not miss the middle of the sentence
    person.fill("after", "5")
    person.click("arm")
    person.say("my seat is aisle")
    person.until(lambda: person.lab.session.paused)
    assert all(person.sees(name).streaming for name in SURFACES)
    assert person.sees("avatar").speaking

    person.click("node-avatar", "crash")
    assert "Crashed." in person.sees("avatar").texts
    click(person.find("relaunch", person.lab.surface_windows.windows["avatar"]))
    person.click("node-realm", "hold", "pause")
    person.until(lambda: person.sees("avatar").speaking)
    assert person.sees("avatar").caught_up_by == "snapshot"

    person.until(lambda: "seat" in person.reads("writes-pending"))
    person.click("heal")
    person.until(lambda: "seat" in person.reads("writes-synced"))
    assert "seat" not in person.reads("writes-pending")
    assert len({person.sees(name).messages for name in SURFACES}) == 1
    assert "invariants hold" in person.reads()
    return person.sees("desktop").messages


def second_visit(person):
    person.until(lambda: all(person.sees(name).messages for name in SURFACES))
    return [person.sees(name).messages for name in SURFACES], person.find("recall").text()


def test_one_conversation_outlasts_a_crash_and_a_restart(loop, tmp_path):
    path = tmp_path / "我的 workspace.sqlite"
    messages = loop.run(visit(path, first_visit))
    assert len(messages) == 2
    assert loop.run(visit(path, second_visit)) == ([messages] * 3, "seat: aisle")
