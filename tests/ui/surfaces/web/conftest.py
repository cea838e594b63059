import pytest
from tests.helpers.web_panel import Panel


@pytest.fixture
def panel(qapp, caplog):
    made = []
    yield lambda *look, **setup: made.append(Panel(*look, **setup)) or made[-1]
    for rig in made:
        rig.close()
    assert caplog.get_records("call") == [], "the page logged an error"
