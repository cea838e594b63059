"""The conversation list: by agent, most recent first."""

import re
from collections.abc import Collection
from itertools import count

from anchorlab.agents.builtin import profiles_with
from anchorlab.protocol.values import AgentEntry, Anchor, ConversationEntry, Key
from anchorlab.sim.actions import Join, Start
from anchorlab.surface.listing import Listing
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import surface_title
from anchorlab.viewmodel.theme import anchor_tone
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import AgentGroup, Control, ConversationItem

_MARKDOWN_MARKS = re.compile(r"\*\*|`+|(?<!\S)(?:#+|[-*>]) |\|[-:| ]*", re.MULTILINE)


def anchor_title(anchor: Anchor) -> str:
    return one_line(anchor.metadata.title or anchor.conversation_id)


class ConversationGroups:
    def __init__(self, surface: str, look: Look) -> None:
        self._surface, self._look = surface, look
        self._items: dict[Key, tuple[object, ConversationItem]] = {}

    def build(self, listing: Listing, current: Key | None) -> tuple[AgentGroup, ...]:
        by_agent: dict[str, list[ConversationItem]] = {agent.agent_id: [] for agent in listing.agents}
        known, self._items = self._items, {}
        for entry in listing.recent():
            key = entry.anchor.conversation
            source = (entry, key == current, key in listing.unread)
            self._items[key] = known[key] if key in known and known[key][0] == source else (source, self._item(*source))
            by_agent.setdefault(entry.anchor.agent_id, []).append(self._items[key][1])
        agents = {agent.agent_id: agent for agent in listing.agents}
        return tuple(
            self._group(agents.get(agent) or AgentEntry(agent, agent), items, current)
            for agent, items in by_agent.items()
            if items or agent not in self._stand_ins(agents)
        )

    def _stand_ins(self, agents: Collection[str]) -> Collection[str]:
        """A brand that brings its own agents does not advertise the lab's."""
        built_in = profiles_with(()).keys() if self._look.brand else set()
        return built_in if any(agent not in built_in for agent in agents) else ()

    def _group(self, agent: AgentEntry, items: list[ConversationItem], current: Key | None) -> AgentGroup:
        _ = self._look.gettext
        # The surface's name is in the id, so two surfaces that cannot hear of each other never pick the same one.
        stem = "chat" if self._surface == "desktop" else f"{self._surface}-chat"
        taken = {item.conversation for item in items} | {current[1] if current else ""}
        free = next(name for number in count(len(items) + 1) if (name := f"{stem}-{number}") not in taken)
        start = Start(self._surface, free, agent.agent_id)
        return AgentGroup(
            agent.agent_id,
            one_line(agent.name),
            "" if self._look.audience else one_line(agent.model) or _("scripted"),
            tuple(items),
            Control(f"new:{agent.agent_id}", _("New conversation"), (start,), "plus"),
        )

    def _item(self, entry: ConversationEntry, current: bool, unread: bool) -> ConversationItem:
        _ = self._look.gettext
        anchor, title = entry.anchor, anchor_title(entry.anchor)
        preview = one_line(_MARKDOWN_MARKS.sub("", entry.preview)) or _("No messages yet")
        join = Join(self._surface, anchor.conversation_id, anchor.agent_id)
        return ConversationItem(
            conversation=anchor.conversation_id,
            title=title,
            tone=anchor_tone(anchor.metadata.ordinal),
            preview=_("replying…") if entry.replying else preview,
            attached=""
            if self._look.audience
            else ", ".join(surface_title(s, self._look) for s in sorted(entry.attached)),
            current=current,
            unread=unread,
            closed=anchor.status == "closed",
            join=Control(f"join:{anchor.agent_id}/{anchor.conversation_id}", title, (join,)),
            rank=(-anchor.updated_at, -anchor.metadata.ordinal),
        )
