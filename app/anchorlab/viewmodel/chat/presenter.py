"""Makes, from a surface's client, the one view that the desktop, the avatar and the page all draw."""

from collections import Counter
from collections.abc import Collection, Mapping
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from anchorlab.agents.profile import AgentProfile
from anchorlab.sim.actions import Join, Launch, RemovePicture, ScrollBack, Stop
from anchorlab.sim.surface_kinds import SURFACE_KINDS, surface_kind
from anchorlab.surface.client import SurfaceClient
from anchorlab.viewmodel.chat.conversations import ConversationGroups, agent_name_in, anchor_title, search_view
from anchorlab.viewmodel.chat.facts import all_facts
from anchorlab.viewmodel.chat.lock import lock_view
from anchorlab.viewmodel.chat.manage import manage_controls
from anchorlab.viewmodel.chat.outgoing import OutgoingRows
from anchorlab.viewmodel.chat.parts import TEXT_CHARACTERS, picture_view
from anchorlab.viewmodel.chat.portrait import portrait_of
from anchorlab.viewmodel.chat.rows import ThreadRows
from anchorlab.viewmodel.chat.status import banners, caught_up_text, connection_badge, empty_notice, placeholder_text
from anchorlab.viewmodel.chat.stop import offers_stop
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import surface_title
from anchorlab.viewmodel.theme import anchor_tone
from anchorlab.viewmodel.times import MINUTE_MS, day_of
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import (
    AttachmentView,
    Badge,
    ComposerView,
    Control,
    FactView,
    LockView,
    SurfaceView,
)


class _Circumstances(NamedTuple):
    """What a view depends on, beside its client."""

    asleep: bool
    rewound: bool
    running: frozenset[str] | None
    today: int
    retry_s: int
    """Until the next attempt to connect."""
    lock_minute: int | None


class SurfacePresenter:
    def __init__(self, name: str, look: Look) -> None:
        self._name, self._look = name, look
        self.next_change_ms: int | None = None  # when time alone will change the view
        self._view: SurfaceView | None = None
        self._sources: dict[str, object] = {}
        self._grouping, self._outgoing = ConversationGroups(name, look), OutgoingRows(look)
        self._facts: tuple[FactView, ...] = ()
        self._manage: tuple[Control, ...] = ()
        self._lock: LockView | None = None
        self._rows = ThreadRows(name, "", 0, look)
        self._portrait = portrait_of(AgentProfile(), look)

    def view(
        self,
        client: SurfaceClient,
        now_ms: int,
        frozen: bool = False,
        running: Collection[str] | None = None,
        profiles: Mapping[str, AgentProfile] | None = None,
        *,
        rewound: bool = False,
    ) -> SurfaceView:
        """Return the surface's view.

        The same object for as long as nothing shows a change. "Continue on" needs to know what is `running`.
        """
        retry_at_ms, speech, profiles = client.dialer.retry_at_ms, client.speech, profiles or {}
        retry_s = 0 if retry_at_ms is None or frozen else max(1, ceil((retry_at_ms - now_ms) / 1000))
        minute = now_ms // MINUTE_MS if client.locked else None
        changes_ms = (
            retry_at_ms - (retry_s - 1) * 1000 if retry_at_ms is not None and retry_s > 1 else None,
            speech.end_ms if speech else None,
            None if minute is None else (minute + 1) * MINUTE_MS,
        )
        self.next_change_ms = min(filter(None, changes_ms), default=None)
        others = None if running is None else frozenset(running)
        circumstances = _Circumstances(frozen, rewound, others, day_of(now_ms, self._look), retry_s, minute)
        profile = profiles.get(client.conversation[0]) if client.conversation else None
        if self._changed("view", (client, client.revision, circumstances, speech is None, profile)) or not self._view:
            if self._changed("lock", minute and (client.listing, client.listing.changes, client.answers, minute)):
                self._lock = lock_view(client, now_ms, profiles, self._look) if client.locked else None
            self._view = self._sharing(self._build(client, circumstances, profile))
        return self._view

    def _changed(self, part: str, source: object) -> bool:
        before, self._sources[part] = self._sources.get(part), source
        return before != source

    def _sharing(self, view: SurfaceView) -> SurfaceView:
        """The view, holding the last view's object for every part that is equal."""
        if (last := self._view) is None:
            return view
        pairs = ((name, getattr(last, name), getattr(view, name)) for name in view.__struct_fields__)
        changed = {name: new for name, old, new in pairs if old is not new and old != new}
        return replace(last, **changed) if changed else last

    def _refresh_parts(self, client: SurfaceClient, agent_name: str, today: int, profile: AgentProfile | None) -> None:
        look, name, thread = self._look, self._name, client.thread
        if self._changed("facts", thread and (thread, thread.revision)):
            self._facts = all_facts(thread, name, look) if thread else ()
        if self._changed("rows", (client.conversation, agent_name, today)):
            self._rows = ThreadRows(name, agent_name, today, look)
        if self._changed("portrait", (profile, agent_name)):
            self._portrait = portrait_of(profile or AgentProfile(name=agent_name), look)
        if self._changed("manage", (thread and thread.anchor,)):
            self._manage = manage_controls(name, thread.anchor if thread else None, look)

    def _build(self, client: SurfaceClient, circumstances: _Circumstances, profile: AgentProfile | None) -> SurfaceView:
        look, name, thread, _ = self._look, self._name, client.thread, self._look.gettext
        asleep, rewound, running = circumstances.asleep, circumstances.rewound, circumstances.running
        agent, conversation = client.conversation or ("", "")
        agent_name = agent_name_in(client.listing, agent)
        self._refresh_parts(client, agent_name, circumstances.today, profile)
        messages, tail = self._rows.build(client)
        outgoing = self._outgoing.build(client)
        tail += tuple(row for sent_to, row in outgoing if client.conversation in (sent_to, None))
        unsent = [(sent_to, row) for sent_to, row in outgoing if row.kind != "accepted"]
        groups = self._grouping.build(client, Counter(sent_to for sent_to, _row in unsent), not (messages or tail))
        anchor, question = self._anchor(client), client.question
        older = Control("older", _("Earlier messages"), (ScrollBack(name),), "chevron-up")
        return SurfaceView(
            surface=name,
            title=self._title(agent_name),
            agent=agent,
            agent_name=agent_name,
            portrait=self._portrait,
            conversation=conversation,
            tone=anchor.tone if anchor and thread else "accent",
            anchor=anchor,
            live=client.live,
            connection=connection_badge(client, look, asleep=asleep, rewound=rewound),
            banners=banners(client, look, circumstances.retry_s, asleep=asleep, rewound=rewound),
            error=client.error.code if client.error else "",
            caught_up_by=client.follower.caught_up_by,
            caught_up=caught_up_text(client, look),
            groups=groups,
            notice=None if conversation and (messages or tail) else empty_notice(client, agent_name, look),
            older=older if thread and thread.has_older else None,
            loading_older=bool(client.follower.history_id),
            messages=messages,
            tail=tail,
            facts=self._facts,
            composer=self._composer(client, agent_name, circumstances),
            continue_on=self._continue_on(agent, conversation, running) if thread and running is not None else (),
            asleep=asleep,
            inert=asleep or rewound,
            unsent=tuple(row for _sent_to, row in unsent),
            manage=self._manage,
            asking=question.question.strip()[:TEXT_CHARACTERS] if question else "",
            lock=self._lock,
            search=search_view(client.listing, groups, look),
        )

    def _title(self, agent_name: str) -> str:
        look = self._look
        if look.brand and look.brand.name:
            return one_line(look.brand.name)
        if look.audience:
            return agent_name or look.gettext("Conversations")
        return one_line(look.device_name(self._name)) or surface_title(self._name, look)

    def _anchor(self, client: SurfaceClient) -> Badge | None:
        if client.conversation is None:
            return None
        entry = client.listing.conversations.get(client.conversation)
        anchor = entry.anchor if entry else client.thread.anchor if client.thread else None
        if anchor is None:
            return Badge(self._look.gettext("Opening…"), "muted", "anchor")
        address = "" if self._look.audience else f"{anchor.agent_id} / {anchor.conversation_id}"
        return Badge(anchor_title(anchor), anchor_tone(anchor.metadata.ordinal), "anchor", address)

    def _composer(self, client: SurfaceClient, agent_name: str, circumstances: _Circumstances) -> ComposerView:
        _, name = self._look.gettext, self._name
        asleep, rewound = circumstances.asleep, circumstances.rewound
        pictures = (
            AttachmentView(
                picture_view(picture, client),
                Control(f"remove-picture:{index}", _("Remove the picture"), (RemovePicture(name, index),), "close"),
            )
            for index, picture in enumerate(client.draft_pictures)
        )
        return ComposerView(
            client.draft,
            placeholder_text(agent_name, self._look, asleep=asleep, rewound=rewound),
            Control("stop", _("Stop"), (Stop(name),), "stop") if offers_stop(client) else None,
            not (asleep or rewound),
            tuple(pictures),
        )

    def _continue_on(self, agent: str, conversation: str, running: Collection[str]) -> tuple[Control, ...]:
        return tuple(
            Control(
                f"continue:{kind}",
                self._look.device_name(kind) or surface_title(kind, self._look),
                (*(() if kind in running else (Launch(kind),)), Join(kind, conversation, agent)),
                SURFACE_KINDS[kind].icon,
            )
            for kind in SURFACE_KINDS
            if kind != surface_kind(self._name)
        )
