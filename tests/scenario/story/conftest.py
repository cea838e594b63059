import pytest
from tests.helpers.story_edits import OpenStory

from anchorlab.scenario.story import library


@pytest.fixture(autouse=True)
def own_library(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "library_folder", lambda: tmp_path / "library")


@pytest.fixture
def write(tmp_path):
    """Writes a story's file, and opens it."""

    def write(text, name="story.yaml"):
        (tmp_path / name).write_bytes(text.encode())
        return OpenStory(tmp_path / name)

    return write
