import os
import shutil
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path

import pytest
from tests.helpers.scenarios import anchorlab

from anchorlab.cli import desktop_entry

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")


@pytest.fixture
def entry():
    return Path(os.environ["XDG_DATA_HOME"]) / "applications" / "anchorlab.desktop"


def fields(entry):
    parser = ConfigParser(interpolation=None)
    parser.read(entry, "utf-8")
    return parser["Desktop Entry"]


def test_the_entry_is_installed_with_its_icon_and_removed_with_it(entry):
    for _twice in range(2):
        done = anchorlab("desktop-entry")
        assert (done.returncode, str(entry) in done.stdout) == (0, True)
    assert fields(entry)["Exec"] == f'"{sys.executable}" -P -m anchorlab'
    assert Path(fields(entry)["Icon"]).read_text("utf-8").startswith("<svg")

    assert anchorlab("desktop-entry", "--remove").stdout.startswith("Removed")
    assert [path for path in entry.parents[1].rglob("*") if path.is_file()] == []
    again = anchorlab("desktop-entry", "--remove")
    assert (again.returncode, again.stdout.startswith("There is no entry")) == (0, True)


@pytest.mark.skipif(not shutil.which("gio"), reason="needs GLib's launcher")
def test_a_desktop_can_start_it_from_an_awkward_folder(entry, tmp_path, monkeypatch):
    python = tmp_path / '我的 "lab" $HOME `x` \\n' / "python"
    python.parent.mkdir()
    python.write_text('#!/bin/sh\necho started "$@"\n')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    desktop_entry.command([], standalone_mode=False)
    assert subprocess.check_output(["gio", "launch", entry], text=True) == "started -P -m anchorlab\n"


def test_a_folder_that_cannot_be_written_is_named(entry):
    entry.parents[1].mkdir()
    entry.parent.write_text("a file in the folder's place")
    done = anchorlab("desktop-entry")
    assert (done.returncode, done.stderr) == (2, f"{entry.parent}: File exists\n")
