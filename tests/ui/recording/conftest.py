from functools import partial

import pytest
from tests.helpers.checklist import Tester
from tests.ui.application.conftest import loop, open_lab

__all__ = ["loop", "open_lab"]


@pytest.fixture
def open_tester(open_lab, qtbot):
    return lambda *arguments, **options: open_lab(*arguments, **options, kind=partial(Tester, qtbot))


@pytest.fixture
def tester(open_tester):
    return open_tester()
