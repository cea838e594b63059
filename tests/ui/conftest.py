import pytest
from tests.helpers.surface_windows import Rig

from anchorlab.ui.app import create_application


@pytest.fixture(scope="session")
def qapp():
    return create_application(offscreen=True)


@pytest.fixture
def make_rig(qapp):
    rigs = []

    def make(**options):
        rigs.append(Rig(**options))
        return rigs[-1]

    yield make
    for rig in rigs:
        rig.close()


@pytest.fixture
def rig(make_rig):
    """The desktop chat in an empty conversation."""
    return make_rig().begin()
