"""From a surface's client to the one view that the desktop, the avatar and the page all draw."""

from collections.abc import Collection, Mapping
from math import ceil

from msgspec.structs import replace

from anchorlab.agents.profile import AgentProfile
from anchorlab.sim.actions import Close, Join, Launch, ScrollBack, Stop
from anchorlab.sim.surface_kinds import SURFACE_KINDS, surface_kind
from anchorlab.surface.client import SurfaceClient
from anchorlab.viewmodel.chat.conversations import ConversationGroups, anchor_title
from anchorlab.viewmodel.chat.facts import all_facts
from anchorlab.viewmodel.chat.portrait import portrait_of
from anchorlab.viewmodel.chat.rows import ThreadRows
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import DAY_MS, picker_notice, refusal_text, surface_title
from anchorlab.viewmodel.theme import anchor_tone
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import AgentGroup, Badge, ComposerView, Control, FactView, Notice, SurfaceView


class SurfacePresenter:
    def __init__(self, name: str, look: Look) -> None:
        self._name, self._look = name, look
        self.next_change_ms: int | None = None  # when time alone will change the view
        self._view: SurfaceView | None = None
        self._sources: dict[str, object] = {}
        self._grouping = ConversationGroups(name, look)
        self._groups: tuple[AgentGroup, ...] = ()
        self._facts: tuple[FactView, ...] = ()
        self._rows = ThreadRows(name, "", 0, look)
        self._portrait = portrait_of(AgentProfile())

    def view(
        self,
        client: SurfaceClient,
        now_ms: int,
        frozen: bool = False,
        running: Collection[str] | None = None,
        profiles: Mapping[str, AgentProfile] | None = None,
    ) -> SurfaceView:
        """The same object for as long as nothing shows a change. "Continue on" needs to know what is `running`."""
        retry_at_ms = client.dialer.retry_at_ms
        retry_s = 0 if retry_at_ms is None or frozen else max(1, ceil((retry_at_ms - now_ms) / 1000))
        today, speech = now_ms // DAY_MS, client.speech
        changes_ms = [retry_at_ms - (retry_s - 1) * 1000] if retry_at_ms is not None and retry_s > 1 else []
        self.next_change_ms = min([*changes_ms, speech.end_ms] if speech else changes_ms, default=None)
        profile = profiles.get(client.conversation[0]) if profiles and client.conversation else None
        source = (client, client.revision, frozen, running and set(running), retry_s, today, speech is None, profile)
        if self._changed("view", source) or self._view is None:
            self._view = self._sharing(self._build(client, today, retry_s, frozen, running, profile))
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

    def _build(
        self,
        client: SurfaceClient,
        today: int,
        retry_s: int,
        frozen: bool,
        running: Collection[str] | None,
        profile: AgentProfile | None,
    ) -> SurfaceView:
        look, name, thread, listing = self._look, self._name, client.thread, client.listing
        _ = look.gettext
        agent, conversation = client.conversation or ("", "")
        agent_name = one_line(next((a.name for a in listing.agents if a.agent_id == agent), agent.capitalize()))
        if self._changed("groups", (listing, listing.changes, len(listing.unread), client.conversation)):
            self._groups = self._grouping.build(listing, client.conversation)
        if self._changed("facts", thread and (thread, thread.revision)):
            self._facts = all_facts(thread, name, look) if thread else ()
        if self._changed("rows", (client.conversation, agent_name, today)):
            self._rows = ThreadRows(name, agent_name, today, look)
        if self._changed("portrait", (profile, agent_name)):
            self._portrait = portrait_of(profile or AgentProfile(agent, agent_name))
        messages, tail = self._rows.build(client)
        anchor = self._anchor(client)
        is_open = thread is not None and thread.anchor.status == "active"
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
            connection=self._connection(client, frozen),
            banners=self._banners(client, retry_s, frozen),
            error=client.error.code if client.error else "",
            caught_up_by=client.follower.caught_up_by,
            caught_up=self._caught_up(client),
            groups=self._groups,
            notice=None if conversation and (messages or tail) else self._notice(client, agent_name),
            older=Control("older", _("Earlier messages"), (ScrollBack(name),), "chevron-up")
            if thread and thread.has_older
            else None,
            loading_older=bool(client.follower.history_id),
            messages=messages,
            tail=tail,
            facts=self._facts,
            composer=ComposerView(
                client.draft,
                _("Message {agent}…").format(agent=agent_name) if conversation else _("Choose a conversation first."),
                Control("stop", _("Stop"), (Stop(name),), "stop") if client.stop_target else None,
            ),
            continue_on=self._continue_on(agent, conversation, running) if thread and running is not None else (),
            close=Control("close-conversation", _("Close conversation"), (Close(name),), "lock") if is_open else None,
            asleep=frozen,
            inert=frozen,
            unsent=tuple(row for row in tail if row.kind in ("outbox", "refused")),
        )

    def _title(self, agent_name: str) -> str:
        look = self._look
        if look.brand and look.brand.name:
            return one_line(look.brand.name)
        return agent_name if look.audience and agent_name else surface_title(self._name, look)

    def _anchor(self, client: SurfaceClient) -> Badge | None:
        if client.conversation is None:
            return None
        entry = client.listing.conversations.get(client.conversation)
        anchor = entry.anchor if entry else client.thread.anchor if client.thread else None
        if anchor is None:
            return Badge(one_line(client.conversation[1]), "muted", "anchor")
        address = "" if self._look.audience else f"{anchor.agent_id} / {anchor.conversation_id}"
        return Badge(anchor_title(anchor), anchor_tone(anchor.metadata.ordinal), "anchor", address)

    def _connection(self, client: SurfaceClient, frozen: bool) -> Badge:
        _ = self._look.gettext
        if frozen:
            return Badge(_("Asleep"), "pending", "moon")
        if client.live:
            return Badge(_("Live"), "ok", "dot")
        if client.dialer.failures:
            return Badge(_("Reconnecting"), "fault", "ring")
        return Badge(_("Connecting"), "pending", "ring")

    def _banners(self, client: SurfaceClient, retry_s: int, frozen: bool) -> tuple[Badge, ...]:
        _ = self._look.gettext
        banners = []
        if frozen:
            banners.append(Badge(_("This device is asleep. It will catch up when it wakes."), "pending", "moon"))
        elif retry_s:
            text = _("Connection lost. Trying again in {seconds} s.").format(seconds=retry_s)
            banners.append(Badge(text, "fault", "bolt"))
        elif client.dialer.failures:
            banners.append(Badge(_("Connection lost. Trying again now."), "fault", "bolt"))
        closed = client.thread is not None and client.thread.anchor.status == "closed"
        if client.error and client.error_is_news and not (closed and client.error.reason == "closed"):
            code = "" if self._look.audience else client.error.code
            banners.append(Badge(refusal_text(client.error, self._look), "fault", "warning", code))
        if closed:
            banners.append(Badge(_("The conversation is closed. Start a new one to go on."), "muted", "lock"))
        return tuple(banners)

    def _caught_up(self, client: SurfaceClient) -> str:
        look, follower = self._look, client.follower
        if look.audience or client.thread is None:
            return ""
        if follower.caught_up_by == "replay":
            words = look.ngettext("Replayed {count} event", "Replayed {count} events", follower.replayed)
            return (
                words.format(count=follower.replayed)
                if follower.replayed
                else look.gettext("Back, with nothing missed")
            )
        # The anchor is the snapshot's own, so this asks whether there was anything to catch up with.
        return look.gettext("Rejoined from a snapshot") if client.thread.anchor.last_message_id else ""

    def _notice(self, client: SurfaceClient, agent_name: str) -> Notice:
        _ = self._look.gettext
        if client.conversation is None:
            return picker_notice(bool(client.listing.conversations), self._look)
        if client.thread is None:
            if client.dialer.failures:
                return Notice(
                    "bolt", _("Waiting for a connection"), _("You can write now. It is sent once you are back.")
                )
            return Notice("clock", _("Opening the conversation…"), _("You can start writing."))
        if client.thread.anchor.status == "closed":
            return Notice("lock", _("Nothing was said here"), _("Choose another conversation."))
        tone = anchor_tone(client.thread.anchor.metadata.ordinal)
        return Notice(
            "chat", _("Say hello to {agent}").format(agent=agent_name), _("Write below and press Enter."), tone
        )

    def _continue_on(self, agent: str, conversation: str, running: Collection[str]) -> tuple[Control, ...]:
        return tuple(
            Control(
                f"continue:{kind}",
                surface_title(kind, self._look),
                (*(() if kind in running else (Launch(kind),)), Join(kind, conversation, agent)),
                SURFACE_KINDS[kind].icon,
            )
            for kind in SURFACE_KINDS
            if kind != surface_kind(self._name)
        )
