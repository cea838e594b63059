import asyncio

import pytest
from tests.helpers.stories import Designer

from anchorlab.ui.application.lab import Lab
from anchorlab.viewmodel.look import Look


@pytest.fixture
def designer(qapp, qtbot, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    lab = Lab(Look())
    lab.show()
    yield Designer(lab, qtbot, tmp_path)
    asyncio.run(lab.close())
