"""Listing, renaming and deleting the conversations of a workspace on which no world is running."""

from collections.abc import Collection
from random import Random

from anchorlab.agents.scripted import ScriptedAgents
from anchorlab.clock import Clock, Timers
from anchorlab.protocol import frames
from anchorlab.protocol.observer import Hooks
from anchorlab.protocol.parts import CORRECT
from anchorlab.protocol.sizes import Sizes
from anchorlab.protocol.values import Anchor, Key, Message, digest_of
from anchorlab.realm.store import RealmStore
from anchorlab.runtime.runtime import Runtime
from anchorlab.runtime.store import RuntimeStore
from anchorlab.sim import console
from anchorlab.sim.outside import OutsideWorld
from anchorlab.surface.store import SurfaceStore, surfaces_in
from anchorlab.workspace import schema
from anchorlab.workspace.database import Workspace
from anchorlab.workspace.table import BytesTable, conversations_of, delete_conversation_rows


def conversations_in(workspace: Workspace) -> list[Anchor]:
    """List a workspace's conversations, most recent first."""
    anchors = (head.anchor for head in RuntimeStore(workspace).heads.rows())
    return sorted(anchors, key=lambda anchor: (anchor.updated_at, anchor.metadata.ordinal), reverse=True)


def whole_thread(workspace: Workspace, key: Key) -> list[Message]:
    """What Realm has, and what the runtime holds that Realm may not have yet."""
    thread = {message.position: message for message in RealmStore(workspace).messages.rows(*key)}
    thread |= {row.position: row.message for row in RuntimeStore(workspace).messages.rows(*key)}
    return [thread[position] for position in sorted(thread)]


def rename_conversation(workspace: Workspace, key: Key, title: str) -> None:
    """Change a conversation's title. Raises `CannotApply` if the runtime refuses."""
    console.ask(_idle_runtime(workspace), frames.Rename, key, title=title)


def delete_conversation(workspace: Workspace, key: Key) -> None:
    """Erase a conversation.

    No link carries the news here, so Realm's and the surfaces' tables are erased directly, and then the file.
    """
    console.ask(_idle_runtime(workspace), frames.Delete, key)
    erase_from_surfaces(workspace, key)
    with workspace.transaction():
        RealmStore(workspace).erase(key)
        RuntimeStore(workspace).finish_erasing(key)


def erase_from_surfaces(workspace: Workspace, key: Key, spare: Collection[str] = ()) -> None:
    """Erase a deleted conversation from surfaces that are not running, and may never be again."""
    with workspace.transaction():
        for name in surfaces_in(workspace):
            if name not in spare:
                SurfaceStore(workspace, name).erase(key)


def keep_only(workspace: Workspace, keys: Collection[Key]) -> None:
    """Leave no trace of any other conversation: not its drafts, its pictures, its effects or its deletion."""
    others = {key for model in schema.CONVERSATION_TABLES for key in conversations_of(workspace, model)} - set(keys)
    digests, realm = {digest_of(key) for key in keys}, RealmStore(workspace)
    with workspace.transaction():
        for key in sorted(others):
            realm.erase(key)
            for model in schema.CONVERSATION_TABLES:
                delete_conversation_rows(workspace, model, key)
        for by_digest in (schema.RuntimeTombstone, schema.RealmTombstone, schema.OutsideEffect):
            table = BytesTable(workspace, by_digest)
            for digest in {row[0] for row in table.row_keys()} - digests:
                table.delete(digest)
        BytesTable(workspace, schema.GatewayClient).delete()
        for name in surfaces_in(workspace):
            SurfaceStore(workspace, name).drop_unused_pictures()
    workspace.scrub()


def _idle_runtime(workspace: Workspace) -> Runtime:
    """A runtime that is never started: it takes requests, and leaves all unfinished work to the next run."""
    clock, hooks = Clock(), Hooks()
    agents, outside = ScriptedAgents({}, {}), OutsideWorld(workspace, clock, hooks)
    return Runtime(
        workspace, Timers(clock), hooks, agents, outside, "queue", Sizes(), CORRECT, lambda _: None, Random()
    )
