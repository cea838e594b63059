"""The conversation list: by agent, most recent first, narrowed by the search."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import count

from msgspec.structs import replace

from anchorlab.agents.builtin import profiles_with
from anchorlab.protocol.values import AgentEntry, Anchor, ConversationEntry, Hit, Key
from anchorlab.sim.actions import Join, Start
from anchorlab.surface.client import SurfaceClient
from anchorlab.surface.listing import Listing
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import surface_title
from anchorlab.viewmodel.theme import anchor_tone
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import AgentGroup, Control, ConversationItem, SearchView, SurfaceView

WELCOMING_AGENTS = 3
_MARKDOWN_MARKS = re.compile(r"\*\*|`+|(?<!\S)(?:#+|[-*>]|\[[ xX]\]) |\\(?=[^\w\s]|_)", re.MULTILINE)
_CELL_BORDERS = re.compile(r"\|[-:| ]*|<br ?/?>")


def anchor_title(anchor: Anchor) -> str:
    return one_line(anchor.metadata.title or anchor.conversation_id)


def agent_name_in(listing: Listing, agent: str) -> str:
    return one_line(next((entry.name for entry in listing.agents if entry.agent_id == agent), agent.capitalize()))


def welcome_controls(view: SurfaceView, look: Look) -> list[Control]:
    """The buttons that start a conversation from an empty picker."""
    words = look.gettext("Talk to {agent}")
    return [replace(group.start, label=words.format(agent=group.name)) for group in view.groups[:WELCOMING_AGENTS]]


def search_view(listing: Listing, groups: tuple[AgentGroup, ...], look: Look) -> SearchView | None:
    _ = look.gettext
    if not listing.conversations and not listing.query:
        return None
    if not listing.query.strip():
        note = ""
    elif listing.partial:
        note = _("Older messages cannot be searched just now.")
    elif any(group.conversations for group in groups):
        note = ""
    else:
        note = _("Searching…") if listing.searching else _("No conversation has those words.")
    return SearchView(listing.query, note)


class ConversationGroups:
    """Builds the list. Each item is built again only when its inputs have changed."""

    def __init__(self, surface: str, look: Look) -> None:
        self._surface, self._look = surface, look
        # The surface's name is in a new id, so two surfaces that cannot hear of each other never pick the same one.
        self._stem = "chat" if surface == "desktop" else f"{surface}-chat"
        self._items: dict[Key, tuple[object, ConversationItem]] = {}
        self._built: tuple[object, tuple[AgentGroup, ...]] = (None, ())

    def build(self, client: SurfaceClient, unsent: Counter[Key], is_empty: bool) -> tuple[AgentGroup, ...]:
        """Return the list. `is_empty` says that the surface's conversation shows no row."""
        listing, current = client.listing, client.conversation
        is_new = is_empty and self._is_untitled(client)
        source = (listing, listing.changes, current, unsent, is_new, client.store.last_number)
        if source != self._built[0]:
            by_agent = self._items_by_agent(listing, current, unsent)
            agents = {agent.agent_id: agent for agent in listing.agents}
            is_searching, hidden = bool(listing.query.strip()), self._stand_ins(agents)
            groups = (
                self._group(agents.get(agent) or AgentEntry(agent, agent), items, client, is_new)
                for agent, items in by_agent.items()
                if items or not (is_searching or agent in hidden)
            )
            self._built = source, tuple(groups)
        return self._built[1]

    def _is_untitled(self, client: SurfaceClient) -> bool:
        if client.thread:
            return client.thread.anchor.metadata.untitled and client.thread.anchor.status == "active"
        current = client.conversation
        return current is not None and current not in client.listing.conversations and current[1].startswith(self._stem)

    def _items_by_agent(
        self, listing: Listing, current: Key | None, unsent: Counter[Key]
    ) -> dict[str, list[ConversationItem]]:
        by_agent: dict[str, list[ConversationItem]] = {agent.agent_id: [] for agent in listing.agents}
        known, self._items = self._items, {}
        for entry in listing.listed():
            key = entry.anchor.conversation
            source = (
                entry,
                key == current,
                key in listing.unread,
                listing.hits.get(key),
                0 if key == current else unsent[key],
            )
            self._items[key] = known[key] if key in known and known[key][0] == source else (source, self._item(*source))
            by_agent.setdefault(entry.anchor.agent_id, []).append(self._items[key][1])
        return by_agent

    def _stand_ins(self, agents: Collection[str]) -> Collection[str]:
        """A brand that brings its own agents does not advertise the lab's."""
        built_in = profiles_with(()).keys() if self._look.brand else set()
        return built_in if any(agent not in built_in for agent in agents) else ()

    def _group(
        self, agent: AgentEntry, items: list[ConversationItem], client: SurfaceClient, is_new: bool
    ) -> AgentGroup:
        _, current = self._look.gettext, client.conversation
        # Request numbers are never used twice, so this is never the id of a deleted conversation either.
        ids = (f"{self._stem}-{number}" for number in count(client.store.last_number + 1))
        free = next(name for name in ids if (agent.agent_id, name) not in client.listing.conversations)
        start = Start(self._surface, free, agent.agent_id, _("New conversation"), untitled=True)
        is_there = is_new and current is not None and current[0] == agent.agent_id
        return AgentGroup(
            agent.agent_id,
            one_line(agent.name),
            "" if self._look.audience else one_line(agent.model) or _("scripted"),
            tuple(items),
            Control(f"new:{agent.agent_id}", _("New conversation"), () if is_there else (start,), "plus"),
        )

    def _preview(self, entry: ConversationEntry, hit: Hit | None) -> str:
        _ = self._look.gettext
        if hit:
            return _without_marks(hit.snippet)
        if entry.question:
            return one_line(entry.question.question)
        if entry.replying:
            return _("replying…")
        words = _without_marks(entry.preview)
        return words or (_("No text") if entry.anchor.last_message_id else _("No messages yet"))

    def _item(
        self, entry: ConversationEntry, current: bool, unread: bool, hit: Hit | None, unsent: int
    ) -> ConversationItem:
        look, _ = self._look, self._look.gettext
        anchor, title = entry.anchor, anchor_title(entry.anchor)
        join = Join(self._surface, anchor.conversation_id, anchor.agent_id)
        waiting = _("Waiting for you") if entry.question and not current else ""
        return ConversationItem(
            conversation=anchor.conversation_id,
            title=title,
            tone=anchor_tone(anchor.metadata.ordinal),
            preview=self._preview(entry, hit),
            attached="" if look.audience else ", ".join(surface_title(name, look) for name in sorted(entry.attached)),
            current=current,
            unread=unread,
            closed=anchor.status == "closed",
            join=Control(f"join:{anchor.agent_id}/{anchor.conversation_id}", title, (join,)),
            agent=anchor.agent_id,
            asking=entry.question is not None,
            note=_("{count} not sent").format(count=unsent) if unsent else waiting,
            rank=(-anchor.updated_at, -anchor.metadata.ordinal),
        )


def _without_marks(markdown: str) -> str:
    return one_line(_CELL_BORDERS.sub(" ", _MARKDOWN_MARKS.sub("", markdown)))
