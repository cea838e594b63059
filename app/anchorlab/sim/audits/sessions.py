"""The surfaces' connections as the runtime must see them, and the directory that it must push to them."""

from typing import TYPE_CHECKING

from anchorlab.protocol import frames, limits
from anchorlab.protocol.batches import batches
from anchorlab.protocol.values import ConversationEntry, Key, digest_of
from anchorlab.sim.audits.conversations import Conversations
from anchorlab.sim.audits.mismatch import Mismatch, require_equal, shown
from anchorlab.sim.audits.outgoing import Chunks
from anchorlab.sim.links import End

if TYPE_CHECKING:
    from anchorlab.sim.world import World


class ExpectedSession:
    def __init__(self, end: End) -> None:
        self.end, self.heard_ms = end, 0
        self.attached: Key | None = None
        self.serial = 0  # of the last attach or detach
        self.revision: int | None = None  # None until it asks for the directory
        self.listed: dict[Key, ConversationEntry] = {}  # what it has been sent
        self.chunks = Chunks()


class SessionRules:
    def __init__(self, world: "World", conversations: Conversations) -> None:
        self.by_sender: dict[str, ExpectedSession] = {}
        self.followers: dict[Key, list[ExpectedSession]] = {}  # in the order in which they attached
        self.changed: set[Key | None] = set()  # at this instant; None stands for the agents
        self._world, self._conversations = world, conversations

    def heard(self, end: End) -> ExpectedSession | None:
        """The session that a frame belongs to. None if a later connection has replaced its own."""
        session = self.by_sender.get(end.sender)
        if session is None or session.end is not end:
            if session is not None:
                if session.end.serial > end.serial:
                    return None
                self.end(session.end)
            session = self.by_sender[end.sender] = ExpectedSession(end)
        session.heard_ms = self._world.clock.now_ms
        return session

    def end(self, end: End) -> None:
        if (session := self.by_sender.get(end.sender)) and session.end is end:
            self.attach(self.by_sender.pop(end.sender), None)

    def attach(self, session: ExpectedSession, key: Key | None) -> None:
        if key != session.attached:
            self.changed.update(filter(None, (key, session.attached)))
            if session.attached is not None:
                self.followers[session.attached].remove(session)
            if key is not None:
                self.followers.setdefault(key, []).append(session)
            session.attached = key

    def check_timeouts(self) -> None:
        """Check that the runtime hangs up on a connection once it has been silent for too long, and not before."""
        now_ms = self._world.clock.now_ms
        for session in list(self.by_sender.values()):
            silent_ms, end = now_ms - session.heard_ms, session.end
            if end.peer is None:
                if silent_ms < limits.SILENT_SESSION_MS or not end.times_out:
                    raise Mismatch("freshness", "runtime", f"it hung up on {end.sender}", "it had just heard from it")
                self.end(end)
            elif silent_ms > limits.SILENT_SESSION_MS and end.times_out:
                raise Mismatch(
                    "freshness", "runtime", f"it still holds on to {end.sender}", "that has long been silent"
                )

    # The directory

    def directory(self, session: ExpectedSession, request_id: str) -> frames.Directory:
        """The answer to `list`. What does not fit in it is pushed behind it."""
        entries = self._entries(session)
        session.listed, session.revision = entries, session.revision or 0
        first, *others = batches(list(entries.values()))
        if others:
            self.changed.update(entries)
        agents = self._world.model_agent.entries()
        return frames.Directory(request_id, session.revision, agents, first, tuple(self._deleted(session)))

    def pushed(self, link: str, push: frames.Directory) -> None:
        session, what = self.by_sender.get(link), f"the directory that was pushed to {link}"
        if session is None or session.revision is None or not self.changed:
            raise Mismatch("agreement", "runtime", f"it pushed the directory to {link}", "nothing called for that")
        session.revision += 1
        expected = [session.revision, self._world.model_agent.entries()]
        require_equal(
            "agreement", "runtime", f"the revision and agents of {what}", [push.revision, push.agents], expected
        )
        deleted = self._deleted(session)
        for entry in push.conversations:
            key = entry.anchor.conversation
            if entry.anchor.subject_user_id != session.end.user_id or key not in self.changed:
                raise Mismatch(
                    "isolation", "runtime", f"{what} has {shown(key[1])}", "it should have only its own news"
                )
            require_equal("agreement", "runtime", what, entry, self._entry(key))
            session.listed[key] = entry
        for digest in push.deleted:
            if deleted.get(digest) not in self.changed - {None}:
                raise Mismatch("erased", "runtime", f"{what} names a deletion", "that is not its own news")
            session.listed.pop(deleted[digest], None)

    def check_all_pushed(self) -> None:
        """Check that each change of the directory was pushed. Call this once the clock has moved on."""
        for session in self.by_sender.values() if self.changed else ():
            if session.revision is not None and session.end.peer is not None:
                what = f"the directory that {session.end.sender} was sent"
                require_equal("agreement", "runtime", what, session.listed, self._entries(session))
        self.changed.clear()

    def _entries(self, session: ExpectedSession) -> dict[Key, ConversationEntry]:
        everyones = self._conversations.rules.items()
        own = (key for key, rules in everyones if rules.record.anchor.subject_user_id == session.end.user_id)
        return {key: self._entry(key) for key in own}

    def _entry(self, key: Key) -> ConversationEntry:
        record = self._conversations.rules[key].record
        return record.entry(tuple(session.end.sender for session in self.followers.get(key, ())))

    def _deleted(self, session: ExpectedSession) -> dict[str, Key]:
        return {digest_of(key): key for key, user in self._conversations.deleted.items() if user == session.end.user_id}
