"""The rows of a thread: messages, the provisional reply, and what waits or was refused."""

from anchorlab.agents.scripted import BROKEN
from anchorlab.protocol.values import Message, Stream, Turn
from anchorlab.sim.actions import Dismiss, Retry
from anchorlab.surface.client import SurfaceClient
from anchorlab.surface.store import Outgoing
from anchorlab.surface.thread import Thread
from anchorlab.viewmodel.chat.facts import chips
from anchorlab.viewmodel.chat.markdown import MarkdownStream, render, render_plain
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted, refusal_text, surface_title, time_of
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Badge, Control, Kind, MessageView

Rows = tuple[MessageView, ...]


class ThreadRows:
    """Words one conversation's rows, and makes each again only when what it stands on has changed."""

    def __init__(self, surface: str, agent_name: str, today: int, look: Look) -> None:
        self._surface, self._agent_name, self._today, self._look = surface, agent_name, today, look
        self._markdown = MarkdownStream()
        self._by_position: dict[int, tuple[object, Rows]] = {}
        self._by_number: dict[int, tuple[object, MessageView]] = {}
        self._built_from: object = None
        self._settled: Rows = ()
        self._queued: Rows = ()

    def build(self, client: SurfaceClient) -> tuple[Rows, Rows]:
        """The settled rows, and the tail."""
        thread = client.thread
        if thread is None:
            return (), self._outgoing_rows(client)
        if self._built_from != (thread, thread.revision):
            self._built_from = (thread, thread.revision)
            self._build_messages(thread)
        stream = thread.provisional
        streaming = (self._streaming(stream, client.live),) if stream else ()
        return self._settled, streaming + self._queued + self._outgoing_rows(client)

    def _build_messages(self, thread: Thread) -> None:
        stream, retryable = thread.provisional, thread.retryable
        known, self._by_position = self._by_position, {}
        settled: list[MessageView] = []
        queued: list[MessageView] = []
        for message in thread.messages:
            position = message.position
            turn = thread.turns.get(position)
            writes = thread.writes.get(position)
            facts = writes and [(record, thread.facts.get(record.key)) for record in writes.values()]
            waits = turn is not None and stream is not None and turn.turn_id in thread.queued
            source = (message, turn, position in thread.stored, facts, turn is retryable, waits)
            entry = known.get(position)
            if entry is None or entry[0] != source:
                entry = (
                    source,
                    self._question(message, thread, waits) if message.from_user else self._reply(message, thread),
                )
            self._by_position[position] = entry
            (queued if stream and position > stream.turn.position else settled).extend(entry[1])
        if tuple(settled) != self._settled:
            self._settled = tuple(settled)
        self._queued = tuple(queued)

    def _meta(self, origin: str, at_ms: int) -> str:
        return dotted("" if self._look.audience else surface_title(origin, self._look), time_of(at_ms, self._today))

    def _question(self, message: Message, thread: Thread, waits: bool) -> Rows:
        _ = self._look.gettext
        stored = message.position in thread.stored
        status = Badge(_("stored"), "muted", "checks") if stored else Badge(_("accepted"), "muted", "check")
        row = MessageView(
            f"m{message.position}",
            "message",
            True,
            message.text,
            render_plain(message.text),
            dotted(self._meta(message.origin, message.at_ms), _("queued") if waits else ""),
            None if self._look.audience else status,
        )
        turn = thread.turns.get(message.position)
        if turn is None or not turn.ended or thread.message_at(message.position + 1):
            return (row,)
        return row, self._ending(turn, turn is thread.retryable)

    def _ending(self, turn: Turn, retryable: bool) -> MessageView:
        _ = self._look.gettext
        why = _("The model broke off.") if turn.cause == BROKEN else turn.cause
        if turn.state == "failed":
            status = Badge(_("The reply failed"), "fault", "warning", why)
        elif turn.cause == "restart":
            status = Badge(_("Interrupted by a restart"), "pending", "bolt")
        elif turn.cause == "policy":
            status = Badge(_("Interrupted by a newer message"), "muted", "stop")
        else:
            status = Badge(_("Stopped before any reply"), "muted", "stop")
        cause = one_line(why) if turn.state == "failed" and not self._look.audience else ""
        controls = (Control("retry", _("Retry"), (Retry(self._surface),), "retry"),) if retryable else ()
        return MessageView(f"e{turn.position}", "ending", False, "", (), cause, status, controls=controls)

    def _reply(self, message: Message, thread: Thread) -> Rows:
        _ = self._look.gettext
        records = thread.writes.get(message.position, {}).values()
        row = MessageView(
            f"m{message.position}",
            "message",
            False,
            message.text,
            render(message.text),
            dotted(self._agent_name, time_of(message.at_ms, self._today)),
            Badge(_("stopped"), "pending", "stop") if message.stopped else None,
            message.reasoning,
            facts=chips(records, thread, self._surface, self._look),
        )
        return (row,)

    def _streaming(self, stream: Stream, live: bool) -> MessageView:
        _ = self._look.gettext
        if not live:
            state = _("waiting for the rest")
        elif not stream.text:
            state = _("thinking")
        else:
            state = _("replying…") if self._look.audience else dotted(_("streaming"), _("not yet committed"))
        return MessageView(
            f"m{stream.turn.position + 1}",  # the committed reply takes over this row, and any selection in it
            "streaming",
            False,
            stream.text,
            self._markdown.render(stream.text),
            dotted(self._agent_name, state),
            reasoning=stream.reasoning,
            stalled=not live,
        )

    def _outgoing_rows(self, client: SurfaceClient) -> Rows:
        known, self._by_number = self._by_number, {}
        groups: tuple[tuple[Kind, list[Outgoing]], ...] = (
            ("refused", client.refused),
            ("accepted", client.unechoed),
            ("outbox", client.outbox),
        )
        for kind, group in groups:
            for outgoing in group:
                source = (outgoing, kind, client.live, outgoing.conversation == client.conversation)
                entry = known.get(outgoing.number)
                self._by_number[outgoing.number] = (
                    entry if entry and entry[0] == source else (source, self._outgoing(*source))
                )
        return tuple(row for _source, row in self._by_number.values())

    def _outgoing(self, outgoing: Outgoing, kind: Kind, live: bool, here: bool) -> MessageView:
        _ = self._look.gettext
        text, number = outgoing.text, outgoing.number
        controls: tuple[Control, ...] = ()
        if outgoing.refusal:
            status = Badge(
                _("Not sent. {reason}").format(reason=refusal_text(outgoing.refusal, self._look)), "fault", "warning"
            )
            controls = (
                Control(f"edit:{number}", _("Edit"), (Dismiss(self._surface, text, True),), "edit"),
                Control(f"dismiss:{number}", _("Dismiss"), (Dismiss(self._surface, text, False),), "close"),
            )
        elif kind == "accepted":
            status = Badge(_("accepted"), "muted", "check")
        else:
            status = Badge(_("sending") if live else _("will send when back online"), "pending", "clock")
        elsewhere = not here and outgoing.conversation_id
        meta = _("to {conversation}").format(conversation=one_line(outgoing.conversation_id)) if elsewhere else ""
        return MessageView(f"o{number}", kind, True, text, render_plain(text), meta, status, controls=controls)
