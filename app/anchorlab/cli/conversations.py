"""`anchorlab conversations`: lists, exports, renames and deletes saved conversations."""

from contextlib import closing
from pathlib import Path

import click

from anchorlab.cli.exits import refuse
from anchorlab.protocol.values import Key
from anchorlab.sim import conversations
from anchorlab.sim.actions import DEFAULT_AGENT, CannotApply
from anchorlab.sim.markdown_export import export_conversation
from anchorlab.workspace.database import StorageError
from anchorlab.workspace.files import WorkspaceError, default_path, open_workspace, read_workspace


@click.command()
@click.argument("name", required=False, metavar="[ID]", help="Print this conversation as Markdown.")
@click.option("--agent", default=DEFAULT_AGENT, help="Whose conversation it is.")
@click.option("--rename", metavar="TITLE", help="Give it a new title instead.")
@click.option("--delete", is_flag=True, help="Erase it from the file instead.")
@click.option("--workspace", type=Path, metavar="FILE", help="Not the default workspace.")
def command(name: str | None, agent: str, rename: str | None, delete: bool, workspace: Path | None) -> None:
    """List the saved conversations, or export, rename or delete one."""
    path = workspace or default_path()
    if not path.is_file():
        refuse(f"There is no workspace at {path}.")
    if (delete and rename is not None) or (name is None and (delete or rename is not None)):
        refuse("Name one conversation, and give either --rename or --delete.")
    changes_it = delete or rename is not None
    try:
        with closing(open_workspace(path) if changes_it else read_workspace(path)) as opened:
            if name is None:
                for anchor in conversations.conversations_in(opened):
                    print(anchor.agent_id, anchor.conversation_id, anchor.status, anchor.metadata.title, sep="\t")
            elif delete:
                conversations.delete_conversation(opened, (agent, name))
                _erase_from_recent_runs((agent, name), opened.id)
            elif rename is not None:
                conversations.rename_conversation(opened, (agent, name), rename)
            else:
                print(export_conversation(opened, (agent, name)), end="")
    except (WorkspaceError, StorageError, CannotApply) as error:
        refuse(error)


def _erase_from_recent_runs(conversation: Key, workspace_id: str) -> None:
    from anchorlab.scenario.recent_runs.store import HistoryError, RunStore

    store = RunStore()
    try:
        store.erase(conversation, workspace_id=workspace_id)
    except HistoryError as error:
        refuse(f"It is deleted from the workspace, but not from the recent runs in {store.path}: {error}")
