import shutil
import sqlite3
from contextlib import closing
from random import Random

import pytest
from peewee import TextField
from playhouse.migrate import migrate
from tests.helpers.scenarios import ROOT, TRIP, anchorlab, play, runner_for

from anchorlab.protocol import refusals
from anchorlab.sim import actions, conversations
from anchorlab.sim.markdown_export import export_conversation
from anchorlab.sim.setup import History, Setup
from anchorlab.sim.world import World
from anchorlab.workspace.files import WorkspaceError, open_workspace
from anchorlab.workspace.migrations import FORMAT_VERSION, MIGRATIONS


@pytest.fixture
def path(tmp_path):
    """A copy of the workspace that format 1 wrote."""
    folder = tmp_path / "我的 lab"
    folder.mkdir()
    return shutil.copy(ROOT / "tests" / "fixtures" / "workspace-format-1.sqlite", folder / "workspace.sqlite")


def test_a_format_1_workspace_opens_whole(path):
    with closing(open_workspace(path)) as workspace:
        assert workspace.read("PRAGMA journal_mode") + workspace.read("PRAGMA synchronous") == [("wal",), (2,)]
        steps = """
            - launch: desktop
            - launch: web
            - expect: {surface: web, conversation: work, outbox: [Sent offline], draft: Half a thought}
            - wait: settled
            - expect: {surface: desktop, conversation: trip, messages: [I am vegetarian, 记下了。, Plan on 800, Noted.]}
            - expect: {conversation: trip, memory: {diet: synced, budget: conflict}}
            - expect: {conversation: trip, recall: {diet: vegetarian, budget: 800}}
            - expect: {conversation: work, agent: kai, turns: [interrupted, completed]}
            - expect: {conversation: work, agent: kai, stored: [Cut short, Sent offline, Arrived.]}
        """
        play(steps, start="", world=World(workspace=workspace))


def edit(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(sql)


def damage_a_page(path):
    content = bytearray(path.read_bytes())
    content[8_192:16_384] = b"\xff" * 8_192
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("my notes"), "not a workspace"),
        (damage_a_page, "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
        (lambda path: edit(path, "PRAGMA application_id = 7"), "another program"),
        (lambda path: edit(path, "PRAGMA user_version = 99"), "newer"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_untouched(path, spoil, cause):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(WorkspaceError, match=cause):
        open_workspace(path)
    assert path.read_bytes() == before


def test_a_second_lab_is_told_so(path):
    with closing(open_workspace(path)):
        second = anchorlab("conversations", "trip", "--delete", "--workspace", path)
        assert "mira\ttrip" in anchorlab("conversations", "--workspace", path).stdout
    assert (second.returncode, "open in another Anchor Lab" in second.stderr) == (2, True)
    assert "kai\twork\tactive" in anchorlab("conversations", "--workspace", path).stdout


def test_a_folder_that_cannot_be_made_gets_a_plain_message(path):
    with pytest.raises(WorkspaceError, match="cannot be written"):
        open_workspace(path / "inside a file.sqlite")


def test_a_migration_backs_up_first_and_is_all_or_nothing(path):
    def add_column(migrator):
        migrate(migrator.add_column("runtime_anchor", "note", TextField(null=True)))

    def fail_halfway(migrator):
        migrator.database.execute_sql("DELETE FROM realm_message")
        migrator.database.execute_sql("no such statement")

    with pytest.raises(WorkspaceError):
        open_workspace(path, [*MIGRATIONS, add_column, fail_halfway])
    with closing(open_workspace(path, [*MIGRATIONS, add_column])) as workspace:
        assert workspace.read("PRAGMA user_version") == [(FORMAT_VERSION + 1,)]
        assert "vegetarian" in export_conversation(workspace, TRIP)
        assert workspace.read("SELECT count(*) FROM realm_message") != [(0,)]
    with closing(open_workspace(path.with_name(f"{path.name}.format-1.backup"))) as backup:
        assert len(conversations.conversations_in(backup)) == 2


def test_a_full_disk_acknowledges_nothing_and_loses_nothing(tmp_path):
    text = "x" * 30_000
    with closing(open_workspace(tmp_path / "workspace.sqlite")) as workspace:
        runner = runner_for(
            f"- say: {{surface: desktop, text: {text}, reply: Got it}}", world=World(workspace=workspace)
        )
        while runner.current:
            runner.step()
        world, client = runner.world, runner.world.surfaces["desktop"].client
        workspace.read("PRAGMA max_page_count = 1")  # SQLite raises it to the present size, and no further
        world.clock.run(world.clock.now_ms + 5_000)
        world.apply(actions.Say("desktop", text.upper()))
        assert (client.error, "full" in workspace.failure) == (refusals.STORAGE, True)
        assert ([sent.text for sent in client.outbox], client.draft, client.thread.messages) == (
            [text],
            text.upper(),
            [],
        )
        workspace.read("PRAGMA max_page_count = 100000")
        assert runner.finish().passed
        assert [message.text for message in client.thread.messages] == [text, "Got it"]


@pytest.mark.parametrize("seed", range(40))
def test_storage_that_fails_at_any_moment_breaks_no_invariant(seed):
    world, random = World(), Random(seed)
    runner = runner_for(
        """
        - repeat:
            times: 6
            steps:
              - say: {surface: desktop, text: A, reply: One two. Three, remember: {a: b}}
              - wait: 200ms
              - say: {surface: desktop, text: B, reply: Four five}
              - wait: 250ms
              - stop: desktop
              - wait: 300ms
              - forget: {surface: desktop, key: a}
              - wait: 400ms
        """,
        world=world,
    )
    failed_writes = 0
    while runner.current:
        world.workspace.read(f"PRAGMA query_only = {runner.index > 2 and random.random() < 0.3}")
        runner.step(50)
        failed_writes += bool(world.workspace.failure)
    world.workspace.read("PRAGMA query_only = false")
    outcome = runner.finish()
    assert outcome.passed, outcome.message
    assert failed_writes and world.realm_store.messages.rows("mira", "trip")


def test_rename_export_and_delete(path):
    def run(*arguments):
        return anchorlab("conversations", "--workspace", path, *arguments)

    assert run("trip", "--rename", "京都 <b>").returncode == 0
    exported = run("trip").stdout
    assert exported.startswith("# 京都 <b>\n")
    assert exported.index("I am vegetarian") < exported.index("记下了。") < exported.index("- diet: vegetarian")
    assert b"vegetarian" in path.read_bytes()
    assert run("trip", "--delete").returncode == 0
    assert not any(b"vegetarian" in file.read_bytes() for file in path.parent.iterdir())
    assert (run("trip").returncode, "Cut short" in run("work", "--agent", "kai").stdout) == (2, True)
    with closing(open_workspace(path)) as workspace:
        steps = "- wait: settled\n- expect: {conversation: trip, turns: [], recall: {}}"
        play(steps, world=World(workspace=workspace))


def test_keeping_only_some_conversations_erases_the_others_drafts_too():
    world = World(Setup(history=(History("kept", messages=("Public",)), History("gone", messages=("Secret",)))))
    for action in (actions.Launch("web"), actions.Type("web", "Secret draft")):
        world.apply(action)
    conversations.keep_only(world.workspace, [("mira", "kept")])
    assert (b"Public" in world.workspace.image(), b"Secret" in world.workspace.image()) == (True, False)
