import os
import stat

import pytest

from anchorlab.fileio import discard_partials, partial_of, replacing, write_atomically


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_link_stays_a_link_and_its_file_keeps_its_mode(tmp_path):
    real, link = tmp_path / "real.yaml", tmp_path / "link.yaml"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_text(), mode_of(real)) == (True, "new", 0o640)


def test_a_private_file_is_its_owners_alone(tmp_path):
    write_atomically(tmp_path / "key", b"secret", private=True)
    assert mode_of(tmp_path / "key") == 0o600


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "story.yaml"
    path.write_text("old")
    with pytest.raises(ZeroDivisionError), replacing(path) as partial:
        partial.write_text("half")
        raise ZeroDivisionError
    assert ([*tmp_path.iterdir()], path.read_text()) == ([path], "old")


def test_two_files_of_one_folder_can_be_written_at_once(tmp_path):
    with replacing(tmp_path / "clip.mp4") as partial:
        partial.write_text("clip")
        write_atomically(tmp_path / "story.yaml", b"story")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"clip.mp4": "clip", "story.yaml": "story"}


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"through")
        assert (reader.read(), pipe.is_fifo()) == (b"through", True)


def test_only_the_killed_processs_temporary_files_are_discarded(tmp_path):
    killed, alive = partial_of(tmp_path / "a.png", 12), partial_of(tmp_path / "a.png", 123)
    killed.touch()
    alive.touch()
    discard_partials(tmp_path, 12)
    assert [*tmp_path.iterdir()] == [alive]
