import signal

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.helpers.scenarios")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores Ctrl+C, and so would its children
collect_ignore = ["scenarios/bench", "fixtures"]  # scenario files that have no baselines here


@pytest.fixture(autouse=True)
def own_user_folders(tmp_path_factory, monkeypatch):
    """No test meets the real user's workspace or settings."""
    home = tmp_path_factory.mktemp("user")
    for kind in ("DATA", "CONFIG", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
