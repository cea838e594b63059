"""A surface's copy of the runtime's directory, and which conversations it has not read."""

from anchorlab.protocol.frames import Directory
from anchorlab.protocol.values import AgentEntry, ConversationEntry, Key


class Listing:
    def __init__(self) -> None:
        self.loaded = False
        self.revision = 0  # the runtime's, on this connection
        self.changes = 0
        self.agents: list[AgentEntry] = []
        self.conversations: dict[Key, ConversationEntry] = {}
        self.unread: set[Key] = set()

    def recent(self) -> list[ConversationEntry]:
        return sorted(
            self.conversations.values(),
            key=lambda entry: (entry.anchor.updated_at, entry.anchor.metadata.ordinal),
            reverse=True,
        )

    def apply(self, directory: Directory, reading: Key) -> None:
        for entry in directory.conversations:
            conversation = entry.anchor.conversation
            known = self.conversations.get(conversation)
            has_news = entry.anchor.last_message_id != (known.anchor.last_message_id if known else "")
            if has_news and self.loaded and conversation != reading:
                self.unread.add(conversation)
            self.conversations[conversation] = entry
        self.agents, self.revision, self.loaded = directory.agents, directory.revision, True
        self.changes += 1
