"""The workspace as one file that people copy, protect and read on other machines."""

import resource
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from threading import Event

import pytest
from tests.helpers.scenarios import ROOT, TRIP, anchorlab, play

from anchorlab.sim.markdown_export import export_conversation
from anchorlab.sim.setup import History, Setup
from anchorlab.sim.world import World
from anchorlab.workspace.checkpointer import Checkpointer
from anchorlab.workspace.files import open_workspace, read_workspace


@pytest.fixture
def path(tmp_path):
    folder = tmp_path / "100% #1?"
    folder.mkdir()
    return shutil.copy(ROOT / "tests" / "fixtures" / "workspace-format-1.sqlite", folder / "workspace.sqlite")


def test_the_one_file_is_whole_once_the_lab_is_idle(tmp_path, monkeypatch):
    path, copied, checkpoint = tmp_path / "workspace.sqlite", Event(), Checkpointer._checkpoint

    def checkpoint_and_copy(checkpointer):
        is_whole = checkpoint(checkpointer)
        subprocess.run(["cp", path, tmp_path / "copy.sqlite"], check=True)  # opening it here would drop SQLite's locks
        if b"Kept in the file" in (tmp_path / "copy.sqlite").read_bytes():
            copied.set()
        return is_whole

    monkeypatch.setattr(Checkpointer, "_checkpoint", checkpoint_and_copy)
    with closing(open_workspace(path)) as workspace:
        play("- say: {surface: desktop, text: Hi, reply: Kept in the file}", world=World(workspace=workspace))
        assert copied.wait(60)
        assert workspace.read("PRAGMA fullfsync") == [(1,)]
    assert "Kept in the file" in export_conversation(read_workspace(tmp_path / "copy.sqlite"), TRIP)


def test_closing_the_terminal_leaves_the_one_file_whole(path):
    serve = [sys.executable, "-m", "anchorlab", "serve", "--port", "0", "--workspace", path]
    with subprocess.Popen(
        serve, stdout=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGHUP)
    assert (process.returncode, path.with_name(f"{path.name}-wal").exists()) == (0, False)


def test_exporting_writes_nothing_so_a_read_only_workspace_works(path):
    before = path.read_bytes()
    path.chmod(0o444)
    assert "I am vegetarian" in anchorlab("conversations", "trip", "--workspace", path).stdout
    assert ([*path.parent.iterdir()], path.read_bytes()) == ([path], before)


def test_an_export_is_utf_8_under_any_code_page(path):
    assert "记下了。" in anchorlab("conversations", "trip", "--workspace", path, PYTHONIOENCODING="cp1252").stdout


def test_deleting_succeeds_and_erases_when_the_disk_has_no_room_to_rebuild_the_file(tmp_path):
    path = tmp_path / "workspace.sqlite"
    with closing(open_workspace(path)) as workspace:
        World(Setup(history=(History("big", turns=5_000), History("gone", messages=("A secret",)))), workspace)
        workspace.scrub()
    size = path.stat().st_size

    def limit_files():  # a rebuild writes every page to the log, with a header for each
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    delete = [sys.executable, "-m", "anchorlab", "conversations", "gone", "--delete", "--workspace", path]
    done = subprocess.run(delete, capture_output=True, text=True, preexec_fn=limit_files)
    assert (done.returncode, done.stderr, b"A secret" in path.read_bytes()) == (0, "", False)
