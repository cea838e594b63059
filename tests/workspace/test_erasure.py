"""A deleted conversation is gone from every file that the lab keeps."""

import shutil
import sqlite3
import zlib
from contextlib import closing

import pytest
from tests.helpers.gateway import run_async
from tests.helpers.scenarios import ROOT, TRIP, anchorlab
from tests.helpers.served_process import served_process

from anchorlab.scenario.recent_runs.history import RunHistory
from anchorlab.scenario.recent_runs.store import RunStore
from anchorlab.scenario.timetravel.live_run import LiveRun
from anchorlab.scenario.timetravel.recording import Recording
from anchorlab.sim.actions import Join, Launch, Say
from anchorlab.sim.session import Session
from anchorlab.sim.world import World
from anchorlab.workspace.files import open_workspace

WORDS = (b"vegetarian", b"zanzibar")  # from the fixture, and from the run


def holders(folder):
    held = {path.name: path.read_bytes() for path in (*folder.iterdir(), RunStore().path) if path.is_file()}
    with closing(sqlite3.connect(RunStore().path)) as runs:
        held["a run's start"] = b"".join(zlib.decompress(image) for (image,) in runs.execute("SELECT image FROM start"))
    return sorted(name for name, data in held.items() if any(word in data.lower() for word in WORDS))


@pytest.fixture
def moved(tmp_path):
    """A format 1 workspace that was upgraded and worked on, and whose folder was then renamed."""
    (before := tmp_path / "before").mkdir()
    shutil.copy(ROOT / "tests/fixtures/workspace-format-1.sqlite", before / "w.sqlite")
    with closing(open_workspace(before / "w.sqlite")) as workspace, closing(RunHistory(pytest.fail)) as history:
        image, world = workspace.image(), World(workspace=workspace)
        history.watch(run := LiveRun(Session(world), Recording(world, image)))
        for action in (Launch("web-new"), Join("web-new", TRIP[1]), Say("web-new", "my isle is Zanzibar")):
            run.session.act(action)
            run.session.advance(5_000)
        history.save(run)
    after = before.rename(tmp_path / "after")
    assert {"w.sqlite", "w.sqlite.format-1.backup", "recent-runs.sqlite", "a run's start"} <= {*holders(after)}
    return after / "w.sqlite"


def test_after_the_command_line_deletes_it(moved):
    assert anchorlab("conversations", TRIP[1], "--delete", "--workspace", moved).returncode == 0
    assert holders(moved.parent) == []


@run_async
async def test_after_a_client_of_serve_deletes_it(moved):
    async with served_process(moved) as server, server.wire() as client:
        assert (await client.ask("delete", "d", number=1))["type"] == "ack"
        deleted_at = (await client.next("clock"))["now_ms"]
        await client.next(lambda frame: frame.get("now_ms", 0) > deleted_at + 1_000)  # Realm has heard of it
        assert holders(moved.parent) == []
