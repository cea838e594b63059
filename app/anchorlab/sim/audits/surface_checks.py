"""Comparing a surface with its rules, and its thread with the conversation's record, after each step."""

from typing import Any

from anchorlab.protocol import events, frames, positions
from anchorlab.protocol.content import pictures_in
from anchorlab.protocol.events import Frame
from anchorlab.protocol.values import NO_REPLY
from anchorlab.sim import actions
from anchorlab.sim.audits.asking import unnamed
from anchorlab.sim.audits.conversations import Conversations
from anchorlab.sim.audits.mismatch import Mismatch, require_equal, shown
from anchorlab.sim.audits.record import ConversationRecord
from anchorlab.sim.audits.surface_rules import SurfaceRules
from anchorlab.surface.thread import KEPT_MESSAGES, Thread

# These come all the time and change little, so less is compared after them.
_STREAMED = (events.TextDelta, events.ReasoningDelta, events.ActivityRequested, events.VoiceRequested)
_OF_THE_THREAD = (events.LipsyncBatch, events.MessageStored, events.ReplicationUpdated)
_LIGHT = (*_STREAMED, *_OF_THE_THREAD, frames.Pong, frames.Marked, frames.Directory)


class SurfaceChecks:
    """Checks one launch of one surface."""

    def __init__(self, rules: SurfaceRules, conversations: Conversations) -> None:
        self.rules, self.client, self._name = rules, rules.client, rules.name
        self._conversations = conversations
        self._serial = 0  # of its last attach or detach
        self._before: tuple[int, Thread | None, int, str] = (0, None, 0, "")
        self._shown: tuple[int, dict[str, object]] | None = None  # at the last full check, with its revision
        self._fetches: dict[str, frames.Fetch] = {}
        self._oldest: dict[str, int] = {}  # by anchor id: the position that its thread must begin at
        self.check_all()

    def sending(self, frame: Frame) -> None:
        if isinstance(frame, frames.Numbered):
            require_equal(
                "once", self._name, "its oldest unanswered number", frame.oldest, min(self.client.store.outbox)
            )

    def quit(self) -> None:
        if self.client.dialer.channel and frames.Detach not in map(type, self.client.dialer.pending.values()):
            raise Mismatch("agreement", self._name, "it quit without a word", "it should detach")
        if (channel := self.client.dialer.channel) and getattr(channel, "peer", None):
            raise Mismatch("agreement", self._name, "it quit and kept its connection", "it should close it")

    def acted(self, action: actions.OnSurface) -> None:
        self.rules.acted(action)
        if isinstance(action, actions.Unload) and (thread := self.client.thread):
            self._unloaded(thread)
        self.check_all()

    def receiving(self) -> None:
        if self.rules.asking.due:  # it has dialled since the last step
            self._check_asking()
        self._note_before()

    def received(self, frame: Frame) -> None:
        rules, thread, cursor = self.rules, self.client.thread, self.rules.following.cursor
        is_loaded = isinstance(frame, frames.Snapshot) or (isinstance(frame, frames.Page) and frame.messages)
        if is_loaded and isinstance(frame, frames.Excerpt) and frame.request_id in rules.asking.by_id and thread:
            self._oldest[thread.anchor_id] = frame.messages[0].position if frame.messages else 0
        rules.received(frame, self._fetches)
        if isinstance(frame, events.Event) and rules.following.cursor == frame.cursor != cursor:
            self._check_applied(frame)
        if isinstance(frame, _LIGHT) and not (isinstance(frame, frames.Directory) and frame.deleted):
            self._check_asking()
            require_equal("agreement", self._name, "its cursor", thread and thread.cursor, rules.following.cursor)
            rules.listing.check(self.client.listing)
            if isinstance(frame, _OF_THE_THREAD):
                self._check_thread()
        else:
            self.check_all()

    def check_all(self) -> None:
        rules, client = self.rules, self.client
        self._check_asking()
        thread, follower, store = client.thread, client.follower, client.store
        questions = [call for _, call in rules.questions() if call.state == "asking"]
        is_in_view = rules.locked or (
            thread and thread.stream and questions and _has_step(thread, questions[0].call_id)
        )
        answers = (each for each in reversed(rules.outbox.values()) if isinstance(each, frames.Decide))
        pairs: dict[str, tuple[object, object]] = {
            "conversation": (client.conversation, rules.conversation),
            "cursor": (thread and thread.cursor, rules.following.cursor),
            "catching up": ((follower.caught_up_by, follower.replayed), rules.following.caught_up),
            "draft": ((client.draft, client.draft_pictures), rules.draft),
            "outbox": ([_said(each) for each in client.outbox], [_say(say) for say in rules.waiting()]),
            "accepted": ([each.number for each in client.unechoed], [say.number for say in rules.unechoed()]),
            "refused": (
                {each.number: (_said(each), each.refusal) for each in client.refused},
                {number: (_say(say), refusal) for number, (say, refusal) in rules.refused.items()},
            ),
            "requests": (list(store.outbox), list(rules.outbox)),
            "error": ((client.error, client.error_is_news), (rules.error, rules.error_is_news)),
            "lock": (client.locked, rules.locked),
            "answers": (client.answers, {each.call_id: isinstance(each, frames.Approve) for each in answers}),
            "question": (client.question, questions[0] if questions and is_in_view else None),
        }
        timed = {"speech": (client.speech, rules.speech()), "stop": (client.stop_target, rules.stop_target())}
        for name, (actual, expected) in (pairs | timed).items():
            if actual != expected:
                require_equal(
                    "speech" if name == "speech" else "agreement", self._name, f"its {name}", actual, expected
                )
        now_shown = {name: expected for name, (_, expected) in pairs.items() if name != "cursor"}
        if self._shown and now_shown != self._shown[1] and client.revision <= self._shown[0]:
            raise Mismatch("freshness", self._name, "what it shows changed", "its window was not told")
        self._shown = client.revision, now_shown
        rules.listing.check(client.listing)
        rules.pictures.check(client, list(self._fetches.values()), rules.stored_pictures())
        self._check_thread()
        self._note_before()

    def _note_before(self) -> None:
        thread = self.client.thread
        self._before = self.client.revision, thread, thread.revision if thread else 0, thread.activity if thread else ""

    def _check_asking(self) -> None:
        pending, asking = self.client.dialer.pending, self.rules.asking
        if not pending and not asking.by_id and not asking.due:
            self._fetches = {}
            return
        self._fetches = {name: request for name, request in pending.items() if isinstance(request, frames.Fetch)}
        new = (each for name, each in pending.items() if name not in asking.by_id)
        for request in (each for each in new if isinstance(each, frames.Attach | frames.Detach)):
            if request.serial <= self._serial:
                raise Mismatch(
                    "agreement", self._name, f"its {shown(request)} has an old serial", "each has a higher one"
                )
            self._serial = request.serial
        asking.check(request for request in pending.values() if not isinstance(request, frames.Fetch))

    def _check_applied(self, event: events.Event) -> None:
        revision, thread, thread_revision, activity = self._before
        assert thread is not None
        is_quiet = isinstance(event, (*_STREAMED, events.LipsyncBatch, events.InterruptAck, events.MessageCommitted))
        if self.client.revision <= revision or not (is_quiet or thread.revision > thread_revision):
            raise Mismatch("freshness", self._name, f"it applied {shown(event)}", "its window was not told")
        if isinstance(event, events.MessageCommitted) and event.message.position + 1 == self._oldest[thread.anchor_id]:
            self._oldest[thread.anchor_id] -= 1  # a follow-up's reply, just before the first message of the snapshot
        if isinstance(event, events.MessageCommitted) and event.message.position >= self._oldest[thread.anchor_id]:
            require_equal(
                "agreement", self._name, "the text that still streams beside its reply", thread.provisional, None
            )
        if isinstance(event, events.ActivityRequested):
            shows, due = [thread.previous_activity, thread.activity_at_ms], [activity, event.at_ms]
            require_equal("agreement", self._name, "the last activity, and when it ended", shows, due)

    def _unloaded(self, thread: Thread) -> None:
        record = self._conversations.by_anchor[thread.anchor_id].record
        oldest, newest = self._oldest[thread.anchor_id], thread.messages[-1].position if thread.messages else 0
        loaded = [position for position in sorted(record.messages) if oldest <= position <= newest]
        if thread.cursor != record.cursor:  # then it is not known which of these it had
            self._oldest[thread.anchor_id] = thread.messages[0].position if thread.messages else oldest
        elif len(loaded) > KEPT_MESSAGES and not self.rules.asking.has(frames.History):
            self._oldest[thread.anchor_id] = max(oldest, positions.turn_of(loaded[-KEPT_MESSAGES]))

    def _check_thread(self) -> None:
        """Compare the surface's thread with the record.

        At the head, a thread must hold all that the record does, as far back as it has loaded.
        """
        thread = self.client.thread
        if thread is not None:
            record = self._conversations.by_anchor[thread.anchor_id].record
            if thread.cursor == record.cursor:
                first = self._oldest[thread.anchor_id]
                require_equal("agreement", self._name, "its thread", _held(thread, first), _recorded(record, first))


def _has_step(thread: Thread, call_id: str) -> bool:
    return thread.stream is not None and any(getattr(part, "call_id", "") == call_id for part in thread.stream.parts)


def _said(outgoing: Any) -> object:
    return outgoing.conversation, outgoing.text, outgoing.pictures, outgoing.spoken, unnamed(outgoing.request)


def _say(say: frames.Say) -> object:
    return say.conversation, say.text, say.pictures, say.spoken, say


def _held(thread: Thread, first: int) -> dict[str, object]:
    start = positions.turn_of(first)
    return {
        "anchor": [thread.anchor.status, thread.anchor.metadata.title, thread.anchor.metadata.untitled],
        "messages": thread.messages,
        "stored": {position for position in thread.stored if position >= first},
        "turns": {position: turn for position, turn in thread.turns.items() if position >= start},
        "queued": set(thread.queued.values()),
        "stream": thread.stream,
        "calls": {name: call for name, call in thread.calls.items() if call.position >= first},
        "writes": {name: each for at, writes in thread.writes.items() if at >= first for name, each in writes.items()},
        "facts": thread.facts,
        "conflicts": thread.conflicts,
        "speech": thread.speech,
        "activity": [thread.activity, thread.activity_at_ms],
        "has older": thread.has_older,
        "retryable": thread.retryable,
        "provisional": thread.provisional,
        "newest reply": thread.newest_reply,
        "pictures": thread.pictures(),
    }


def _recorded(record: ConversationRecord, first: int) -> dict[str, object]:
    start, anchor, stream = positions.turn_of(first), record.anchor, record.stream
    messages = [record.messages[position] for position in sorted(record.messages) if position >= first]
    last = record.turns.get(messages[-1].position) if messages else None
    can_retry = last and not record.is_closed and all(turn.position < last.position for turn in record.unfinished)
    provisional = stream if stream and positions.reply_to(stream.turn.position) not in record.messages else None
    parts = [*(part for message in messages for part in message.parts), *(provisional.parts if provisional else ())]
    return {
        "anchor": [anchor.status, anchor.metadata.title, anchor.metadata.untitled],
        "messages": messages,
        "stored": {message.position for message in messages} - record.unstored,
        "turns": {position: turn for position, turn in record.turns.items() if position >= start},
        "queued": set(record.queue),
        "stream": stream,
        "calls": {name: call for name, call in record.calls.items() if call.position >= first},
        "writes": {name: each for name, each in record.records.items() if each.position >= first},
        "facts": record.newest_records(),
        "conflicts": {each.key: each for each in record.records.values() if each.state == "conflict"},
        "speech": record.speech,
        "activity": [record.activity, record.activity_at_ms],
        "has older": bool(messages) and first > 0,
        "retryable": last if can_retry else None,
        "provisional": provisional,
        "newest reply": max((each.position for each in messages if not each.from_user), default=NO_REPLY),
        "pictures": pictures_in(parts),
    }
