"""What format 2 added: its migration, its fixture, and erasing from the file itself."""

import shutil
import signal
import subprocess
import sys
from contextlib import closing

import pytest
from tests.helpers.conversation import BOOKING, PICTURE, png
from tests.helpers.scenarios import ROOT, TRIP, anchorlab

from anchorlab.pictures import picture_from
from anchorlab.protocol.content import FollowUp
from anchorlab.realm.store import RealmStore
from anchorlab.sim import actions
from anchorlab.sim.conversations import conversations_in
from anchorlab.sim.markdown_export import export_conversation
from anchorlab.sim.setup import Setup
from anchorlab.sim.world import World
from anchorlab.workspace.files import open_workspace, read_workspace

FIXTURES = ROOT / "tests" / "fixtures"
KILLED_HALFWAY = """
import os, signal, sys, pathlib
from anchorlab.workspace import files, migrations

def migrate_and_die(migrator):
    migrator.database.pragma("cache_size", 1)  # so that the changes are in the file already
    migrations.MIGRATIONS[0](migrator)
    os.kill(os.getpid(), signal.SIGKILL)

files.open_workspace(pathlib.Path(sys.argv[1]), [migrate_and_die])
"""


def copy_of(version, folder):
    return folder / shutil.copy(FIXTURES / f"workspace-format-{version}.sqlite", folder / "workspace.sqlite")


def do(world, *steps, then_ms=5_000):
    for step in steps:
        world.apply(step)
        world.clock.run(world.clock.now_ms + then_ms)


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())


def exports(workspace):
    return [export_conversation(workspace, anchor.conversation) for anchor in conversations_in(workspace)]


def test_a_migration_that_is_killed_halfway_loses_nothing(tmp_path):
    path = copy_of(1, tmp_path)
    before = exports(read_workspace(path))
    assert subprocess.run([sys.executable, "-c", KILLED_HALFWAY, path]).returncode == -signal.SIGKILL
    with closing(open_workspace(path)) as workspace:
        assert (workspace.read("PRAGMA user_version"), exports(workspace)) == ([(2,)], before)
        assert [hit.conversation for hit in RealmStore(workspace).search("VEGETARIAN")] == [TRIP]
        world = World(workspace=workspace)
        do(world, actions.Launch("web-new"))
        assert world.surfaces["web-new"].client.listing.unread == set()


def test_the_fixture_goes_on_from_its_question_and_its_follow_up(tmp_path):
    with closing(open_workspace(copy_of(2, tmp_path))) as workspace:
        world = World(Setup(start_ms=Setup().start_ms + 86_400_000), workspace)
        do(world, actions.Launch("desktop"), actions.Approve("desktop"))
        client = world.surfaces["desktop"].client
        assert [effect.name for effect in world.outside.effects(TRIP)] == ["search", "book"]
        assert client.thread.messages[-1].text == "The fare has dropped."
        assert {client.pictures.state(each.id) for each in (*client.thread.pictures(), *client.draft_pictures)} == {
            "here"
        }
        do(world, actions.Start("desktop", "gone"))
        world.monitor.check_at_rest()
        assert (client.error.reason, world.monitor.violations) == ("name_of_deleted", [])
        exported = export_conversation(workspace, TRIP)
    for shown in ("![][picture 1]", "> **Riverside Inn**", "> Shall I book it? Approved on desktop.", "· spoken"):
        assert shown in exported
    assert exported.count("[picture 1]: data:image/png;base64,iVBOR") == 1


@pytest.mark.parametrize("way", ["surface", "control room", "command line"])
def test_deleting_leaves_nothing_in_the_file(tmp_path, way):
    path, own = tmp_path / "workspace.sqlite", picture_from(png("#123456"))
    secrets = (
        b"hush-id",
        b"hush title",
        b"hush text",
        b"hush fact",
        b"hush later",
        b"hush draft",
        b"Booking 4821",
        own.data,
    )
    with closing(open_workspace(path)) as workspace:
        world = World(workspace=workspace)
        do(world, actions.Launch("desktop"), actions.Launch("web"), actions.Start("desktop", "trip"))
        do(world, actions.Say("desktop", "Shared", "Nice.", attach=(PICTURE,)))
        do(world, actions.Start("desktop", "hush-id", title="hush title"), actions.Join("web", "hush-id"))
        later = FollowUp(3_600_000, "hush later")
        do(world, actions.Say("web", "hush text", BOOKING, remember={"k": "hush fact"}, attach=(own,), follow_up=later))
        do(world, actions.Approve("web"), actions.Type("web", "hush draft"), actions.AddPicture("web", own))
        assert [secret for secret in secrets if secret not in on_disk(tmp_path)] == []
        if way == "surface":
            do(world, actions.Delete("desktop"))
        elif way == "control room":
            do(world, actions.Quit("web"), actions.DeleteConversation("hush-id"))
        held = on_disk(tmp_path)  # while it is still open
    if way == "command line":
        assert anchorlab("conversations", "hush-id", "--delete", "--workspace", path).returncode == 0
        held = on_disk(tmp_path)
    assert [secret for secret in secrets if secret in held] == []
    assert held.count(PICTURE.data) == 1


def test_deleting_erases_from_the_backup_of_the_older_format(tmp_path):
    path = copy_of(1, tmp_path)
    assert anchorlab("conversations", "trip", "--delete", "--workspace", path).returncode == 0
    assert len(conversations_in(read_workspace(path.with_name(f"{path.name}.format-1.backup")))) == 1
    assert b"vegetarian" not in on_disk(tmp_path)
