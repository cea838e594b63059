"""The rows of a thread: its messages, and the reply that is being written."""

import re

from anchorlab.agents.scripted import BROKEN
from anchorlab.protocol.content import pictures_in
from anchorlab.protocol.positions import reply_to
from anchorlab.protocol.values import Message, Stream, Turn
from anchorlab.sim.actions import Retry
from anchorlab.surface.client import SurfaceClient
from anchorlab.surface.thread import Thread
from anchorlab.viewmodel.chat.facts import chips
from anchorlab.viewmodel.chat.markdown import MarkdownStream, render, render_plain
from anchorlab.viewmodel.chat.parts import own_parts, reply_parts, state_of_parts
from anchorlab.viewmodel.chat.recalled import Facts, facts_of, values_used, with_marks
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import device_text, dotted
from anchorlab.viewmodel.times import sent_text
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Badge, Control, MessageView, PartView

Rows = tuple[MessageView, ...]
_ESCAPE_OUTSIDE_CODE = re.compile(
    r"(```.*?(?:```|\Z)|(?<!\\)`[^`\n]*`|\$\$.*?\$\$|\\\(.*?\\\))|\\([!-/:-@\[-`{-~])", re.DOTALL
)


def as_written(markdown: str) -> str:
    """Remove the backslashes that keep a person's words from being read as Markdown."""
    return _ESCAPE_OUTSIDE_CODE.sub(lambda found: found[1] or found[2], markdown) if "\\" in markdown else markdown


class ThreadRows:
    """Builds one conversation's rows. Each is built again only when its inputs have changed."""

    def __init__(self, surface: str, agent_name: str, today: int, look: Look) -> None:
        self._surface, self._agent_name, self._today, self._look = surface, agent_name, today, look
        self._markdown = MarkdownStream()
        self._by_position: dict[int, tuple[object, Rows]] = {}
        self._built_from: object = None
        self._facts: Facts = ()
        self._uses: dict[int, tuple[str, ...]] = {}  # the facts in each reply, by its position
        self._stream_parts: tuple[object, tuple[PartView, ...], int] = (None, (), 0)
        self._settled: Rows = ()
        self._queued: Rows = ()

    def build(self, client: SurfaceClient) -> tuple[Rows, Rows]:
        """The settled rows, and those that follow them."""
        thread = client.thread
        if thread is None:
            return (), ()
        source = (thread, thread.revision, client.pictures.revision, client.answers, client.locked and client.question)
        if source != self._built_from:
            self._built_from = source
            self._build_messages(thread, client)
        stream = thread.provisional
        return self._settled, ((self._streaming(stream, client),) if stream else ()) + self._queued

    def _build_messages(self, thread: Thread, client: SurfaceClient) -> None:
        stream, retryable = thread.provisional, thread.retryable
        known, self._by_position = self._by_position, {}
        facts_before, self._facts = self._facts, facts_of(thread)
        uses_before, self._uses = self._uses if self._facts == facts_before else {}, {}
        settled: list[MessageView] = []
        queued: list[MessageView] = []
        for message in thread.messages:
            position = message.position
            turn = thread.turns.get(position)
            writes = thread.writes.get(position)
            facts = writes and [(record, thread.facts.get(record.key)) for record in writes.values()]
            waits = turn is not None and stream is not None and turn.turn_id in thread.queued
            if (uses := uses_before.get(position)) is None:
                uses = () if message.from_user else values_used(message.text, position, self._facts)
            self._uses[position], parts = uses, state_of_parts(message.parts, client)
            source = (message, turn, position in thread.stored, facts, turn is retryable, waits, uses, parts)
            entry = known.get(position)
            if entry is None or entry[0] != source:
                if message.from_user:
                    entry = source, self._question(message, thread, client, waits)
                else:
                    entry = source, (self._reply(message, thread, client),)
            self._by_position[position] = entry
            (queued if stream and position > stream.turn.position else settled).extend(entry[1])
        if tuple(settled) != self._settled:
            self._settled = tuple(settled)
        self._queued = tuple(queued)

    def _origin(self, surface: str) -> str:
        look = self._look
        if not look.audience:
            return device_text(surface, look)
        return (
            ""
            if surface == self._surface
            else look.gettext("from {surface}").format(surface=device_text(surface, look))
        )

    def _question(self, message: Message, thread: Thread, client: SurfaceClient, waits: bool) -> Rows:
        look, _ = self._look, self._look.gettext
        stored = message.position in thread.stored
        status = Badge(_("stored"), "muted", "checks") if stored else Badge(_("accepted"), "muted", "check")
        row = MessageView(
            f"m{message.position}",
            "message",
            True,
            message.text,
            render_plain(message.text) if message.text.strip() else (),
            dotted(
                self._origin(message.origin), sent_text(message.at_ms, self._today, look), _("queued") if waits else ""
            ),
            None if look.audience else status,
            parts=own_parts(message.text, pictures_in(message.parts), message.spoken, client),
        )
        turn = thread.turns.get(message.position)
        if turn is None or not turn.ended or thread.message_at(reply_to(message.position)):
            return (row,)
        return row, self._ending(turn, turn is thread.retryable)

    def _ending(self, turn: Turn, retryable: bool) -> MessageView:
        _ = self._look.gettext
        why = _("The model broke off.") if turn.cause == BROKEN else turn.cause
        if turn.state == "failed":
            status = Badge(_("The reply failed"), "fault", "warning", why)
        elif turn.cause == "restart":
            status = Badge(
                _("Interrupted") if self._look.audience else _("Interrupted by a restart"), "pending", "bolt"
            )
        elif turn.cause in ("policy", "answered"):
            status = Badge(_("Interrupted by a newer message"), "muted", "stop")
        else:
            status = Badge(_("Stopped before any reply"), "muted", "stop")
        cause = one_line(why) if turn.state == "failed" and not self._look.audience else ""
        controls = (Control("retry", _("Retry"), (Retry(self._surface),), "retry"),) if retryable else ()
        return MessageView(f"e{turn.position}", "ending", False, "", (), cause, status, controls=controls)

    def _reply(self, message: Message, thread: Thread, client: SurfaceClient) -> MessageView:
        look, _ = self._look, self._look.gettext
        records, recalled = thread.writes.get(message.position, {}).values(), self._uses[message.position]
        parts, start = reply_parts(message.text, message.parts, recalled, client, look)
        last_run, written = message.text[start:], as_written(message.text)
        return MessageView(
            f"m{message.position}",
            "message",
            False,
            message.text,
            with_marks(render(last_run), recalled) if last_run.strip() else (),
            dotted(self._agent_name, sent_text(message.at_ms, self._today, look)),
            Badge(_("stopped"), "pending", "stop") if message.stopped else None,
            message.reasoning,
            facts=chips(records, thread, self._surface, look),
            parts=parts,
            copy_text="" if written == message.text else written,
        )

    def _progress(self, stream: Stream, client: SurfaceClient) -> str:
        _ = self._look.gettext
        if not client.live:
            return _("waiting for the rest")
        if client.thread and client.thread.question:
            return "" if self._look.audience else _("waiting for your answer")  # the question says so
        if not stream.text and not stream.parts:
            return _("thinking")
        return _("replying…") if self._look.audience else dotted(_("streaming"), _("not yet committed"))

    def _streaming(self, stream: Stream, client: SurfaceClient) -> MessageView:
        position = reply_to(stream.turn.position)
        recalled = values_used(stream.text, position, self._facts)
        if self._stream_parts[0] != (source := (self._built_from, recalled)):
            self._stream_parts = (source, *reply_parts(stream.text, stream.parts, recalled, client, self._look))
        _source, parts, start = self._stream_parts
        return MessageView(
            f"m{position}",  # the committed reply takes over this row, and any selection in it
            "streaming",
            False,
            stream.text,
            with_marks(self._markdown.render(stream.text[start:]), recalled),
            dotted(self._agent_name, progress) if (progress := self._progress(stream, client)) else "",
            reasoning=stream.reasoning,
            stalled=not client.live,
            parts=parts,
        )
