"""Renaming, exporting and deleting saved conversations. These work on the tables, so a new world follows them."""

import time
from collections.abc import Collection

from msgspec.structs import replace

from anchorlab.protocol import limits
from anchorlab.protocol.values import Anchor, Key, Message
from anchorlab.realm.store import RealmStore
from anchorlab.runtime.store import RuntimeStore
from anchorlab.sim.actions import CannotApply
from anchorlab.workspace.database import Workspace
from anchorlab.workspace.schema import CONVERSATION_TABLES
from anchorlab.workspace.table import conversations_of, delete_conversation_rows


def conversations_in(workspace: Workspace) -> list[Anchor]:
    """Most recent first."""
    anchors = (head.anchor for head in RuntimeStore(workspace).heads.rows())
    return sorted(anchors, key=lambda anchor: (anchor.updated_at, anchor.metadata.ordinal), reverse=True)


def rename_conversation(workspace: Workspace, key: Key, title: str) -> None:
    if not title.strip() or len(title) > limits.NAME_CHARACTERS:
        raise CannotApply(f"A title has 1 to {limits.NAME_CHARACTERS} characters.")
    store, anchor = RuntimeStore(workspace), _anchor(workspace, key)
    renamed = replace(anchor, metadata=replace(anchor.metadata, title=title.strip()))
    with workspace.transaction():
        store.heads.put(key, replace(store.heads.rows(*key)[0], anchor=renamed))


def whole_thread(workspace: Workspace, key: Key) -> list[Message]:
    """What Realm has, and what the runtime holds that Realm may not have yet."""
    thread = {message.position: message for message in RealmStore(workspace).messages.rows(*key)}
    thread |= {row.position: row.message for row in RuntimeStore(workspace).messages.rows(*key)}
    return [thread[position] for position in sorted(thread)]


def export_conversation(workspace: Workspace, key: Key) -> str:
    """The whole thread and what is remembered, as Markdown. It only reads, so a world may be running."""
    store, anchor = RuntimeStore(workspace), _anchor(workspace, key)
    parts = [f"# {anchor.metadata.title}"]
    for message in whole_thread(workspace, key):
        speaker = f"You, on {message.origin}" if message.from_user else anchor.agent_id.title()
        when = time.strftime("%Y-%m-%d %H:%M", time.gmtime(message.at_ms // 1000))
        parts += f"## {speaker} · {when}{' · stopped' * message.stopped}", message.text.strip()
    if facts := store.recall(key):
        parts += "## Remembered", "\n".join(f"- {name}: {value}" for name, value in facts.items())
    return "\n\n".join(parts) + "\n"


def delete_conversation(workspace: Workspace, key: Key) -> None:
    """Its text and facts leave the file itself, not only the tables."""
    _anchor(workspace, key)
    _erase(workspace, [key])


def keep_only(workspace: Workspace, keys: Collection[Key]) -> None:
    """Erase all else, also the drafts and facts of conversations that were never opened."""
    present = {key for model in CONVERSATION_TABLES for key in conversations_of(workspace, model)}
    _erase(workspace, sorted(present.difference(keys)))


def _erase(workspace: Workspace, keys: list[Key]) -> None:
    with workspace.transaction():
        for key in keys:
            for model in CONVERSATION_TABLES:
                delete_conversation_rows(workspace, model, key)
    workspace.scrub()


def _anchor(workspace: Workspace, key: Key) -> Anchor:
    head = RuntimeStore(workspace).heads.get(*key)
    if head is None:
        raise CannotApply(f"There is no conversation “{key[1]}” with {key[0]}.")
    return head.anchor
