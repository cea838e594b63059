import pytest

from anchorlab.ui.app import create_application


@pytest.fixture(scope="session")
def qapp():
    return create_application(offscreen=True)
