import asyncio

import pytest
from tests.helpers.control_room import Person

from anchorlab.ui.app import create_loop
from anchorlab.ui.application import workspaces
from anchorlab.ui.application.lab import Lab
from anchorlab.ui.control_room.window import SIZE
from anchorlab.viewmodel.look import Look


@pytest.fixture
def loop(qapp):
    with asyncio.Runner(loop_factory=lambda: create_loop(qapp)) as runner:
        yield runner


@pytest.fixture
def open_lab(loop):
    """A lab whose clock moves only when the person waits. With a path, on that workspace."""
    labs = []

    def make(path=None, surfaces=("desktop", "avatar")):
        lab = Lab(Look())
        labs.append(lab)
        lab.opens_with = surfaces
        workspaces.open_saved(lab, path) if path else lab.begin_clean()
        lab.show()
        lab.room.resize(SIZE)
        person = Person(lab)
        person.wait(200)
        return person

    yield make
    for lab in labs:
        loop.run(lab.close())


@pytest.fixture
def person(open_lab):
    return open_lab()
