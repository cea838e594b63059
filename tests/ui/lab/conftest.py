import asyncio

import pytest
from tests.ui.lab.person import Person

from anchorlab.ui.app import create_loop
from anchorlab.ui.lab import workspaces
from anchorlab.ui.lab.lab import Lab
from anchorlab.ui.lab.room import SIZE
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
