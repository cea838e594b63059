import pytest
from tests.ui.cases.tester import Tester
from tests.ui.lab.conftest import loop, open_lab

__all__ = ["loop", "open_lab"]


@pytest.fixture
def open_desk(open_lab, qtbot):
    return lambda *arguments, **options: Tester(open_lab(*arguments, **options).lab, qtbot)


@pytest.fixture
def tester(open_desk):
    return open_desk()
