"""The copies of a workspace that are kept from before each migration."""

import glob
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import peewee

from anchorlab.protocol.values import Key
from anchorlab.workspace.schema import CONVERSATION_TABLES


def erase_from_backups(workspace_path: Path, conversation: Key) -> None:
    """Erase a deleted conversation from the workspace's backups. A backup that cannot be written is left alone."""
    for path in workspace_path.parent.glob(f"{glob.escape(workspace_path.name)}.format-*.backup"):
        backup = peewee.SqliteDatabase(str(path), pragmas={"secure_delete": "on"})
        with suppress(peewee.DatabaseError, sqlite3.DatabaseError), closing(backup):
            with backup.bind_ctx(CONVERSATION_TABLES), backup.atomic():
                for model in CONVERSATION_TABLES:
                    if backup.table_exists(model):
                        agent_id, conversation_id = conversation
                        model.delete().where(
                            model.agent_id == agent_id, model.conversation_id == conversation_id
                        ).execute()
            backup.execute_sql("VACUUM")
