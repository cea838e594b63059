import asyncio

import pytest
from tests.helpers.control_room import Person
from tests.helpers.wall_clock import WallClock

from anchorlab.ui.app import create_loop


@pytest.fixture
def loop(qapp):
    with asyncio.Runner(loop_factory=lambda: create_loop(qapp)) as runner:
        yield runner


@pytest.fixture
def open_lab(loop, monkeypatch):
    """A lab whose wall clock moves only when the person waits. With a path, on that workspace."""
    people, wall = [], WallClock(monkeypatch)

    def make(path=None, surfaces=("desktop", "avatar"), kind=Person):
        people.append(person := kind(wall, surfaces))
        person.arrive(path).wait(200)
        return person

    yield make
    for person in people:
        loop.run(person.leave())


@pytest.fixture
def person(open_lab):
    return open_lab()
