"""The control room's words for nodes, faults, times and whatever is picked on the timeline."""

import msgspec

from anchorlab.clock import clock_text
from anchorlab.protocol import events, frames, realm_frames
from anchorlab.protocol.content import Call, Card, Picture
from anchorlab.protocol.events import Frame, name_of
from anchorlab.sim import actions
from anchorlab.sim.actions import Action
from anchorlab.sim.invariants.base import Violation
from anchorlab.sim.invariants.phrases import translated
from anchorlab.viewmodel.control_room.event_log import TOOLS, Mark, Span, node_of
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted, surface_title
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.verbs import VERBS

_FRAME_CHARACTERS = 20_000
_CALL_ICONS = {"done": "check", "failed": "warning", "declined": "close", "cancelled": "stop"}


def node_title(node: str, look: Look) -> str:
    _ = look.gettext
    return {"runtime": _("Runtime"), TOOLS: _("Tools")}.get(node) or surface_title(node, look)


def call_words(call: Call, look: Look) -> str:
    """A call's state, with its question while it asks and its label otherwise."""
    _ = look.gettext
    states = {
        "asking": _("asks: {what}"),
        "running": _("runs: {what}"),
        "done": _("done: {what}"),
        "failed": _("failed: {what}"),
        "declined": _("declined: {what}"),
        "cancelled": _("cancelled: {what}"),
    }
    return states[call.state].format(what=one_line(call.question if call.state == "asking" else call.label, 120))


def span_words(span: Span, look: Look) -> str:
    if isinstance(span.item, events.CallUpdated):
        return call_words(span.item.call, look)
    return fault_word(span.item, look) if isinstance(span.item, Action) else ""


def span_icon(span: Span) -> str:
    if isinstance(span.item, events.CallUpdated):
        return "flag" if span.item.call.state == "asking" else "spark"
    return "lock" if isinstance(span.item, actions.Lock) else "bolt"


def mark_icon(mark: Mark) -> str:
    """Name a mark's icon. Empty where a span begins, which says more."""
    if isinstance(mark.item, events.CallUpdated):
        return _CALL_ICONS.get(mark.item.call.state, "")
    return "clock" if mark.lane == TOOLS else "dot"


def duration_words(duration_ms: int) -> str:
    return f"{duration_ms} ms" if duration_ms < 1000 else f"{duration_ms / 1000:g} s"


def fault_word(action: Action, look: Look) -> str:
    """What an action leaves behind: "crashed", "drop ack ×2"."""
    aftermath = VERBS[action.verb].aftermath
    word = look.gettext(aftermath) if aftermath else action.verb
    match action:
        case actions.Delay():
            return "+" + duration_words(action.by_ms)
        case actions.OnFrames():
            return f"{word} {action.frame}" + (f" ×{action.count}" if action.count > 1 else "")
        case actions.Blackhole() | actions.Hold() if action.direction != "both":
            return f"{word} {direction_names(look)[action.direction]}"
        case actions.EditRemote() | actions.Invalidate():
            return f"{one_line(action.key, 32)} {word}"
    return word


def action_words(action: Action, look: Look) -> str:
    return f"{node_title(node_of(action), look)}: {fault_word(action, look)}"


def direction_names(look: Look) -> dict[str, str]:
    _ = look.gettext
    return {"both": _("both ways"), "to-runtime": _("to the runtime"), "from-runtime": _("from the runtime")}


def kind_names(look: Look) -> dict[str, str]:
    _ = look.gettext
    return {
        "turn": _("Turns"),
        "request": _("Requests"),
        "snapshot": _("Snapshots"),
        "replication": _("Replication"),
        "event": _("Events and acks"),
        "tool": _("Tools and follow-ups"),
        "fault": _("Faults"),
    }


def invariant_rules(look: Look) -> dict[str, str]:
    _ = look.gettext
    return {
        "identity": _("Surfaces that chose one conversation are on one anchor."),
        "isolation": _("Nothing of one conversation reaches another."),
        "once": _("Each message is in the thread once, or visibly waits."),
        "prefix": _("Streamed text is a prefix of what the agent produced."),
        "one-turn": _("An anchor runs one turn at a time, and each ends once."),
        "stop": _("Nothing follows a stop, and nothing else stops a turn."),
        "durable": _("Nothing acknowledged is lost."),
        "replication": _("No remote value is overwritten without a conflict."),
        "speech": _("A stop silences the speech, and the next reply is spoken."),
        "freshness": _("A surface is up to date, or says that it is reconnecting."),
        "agreement": _("Surfaces at one cursor show the same."),
        "effect": _("A tool acts at most once, only if approved, and the thread shows it."),
        "unread": _("A user's surfaces agree on what is unread."),
        "erased": _("Nothing of a deleted conversation comes back."),
    }


def flaw_words(look: Look) -> dict[str, str]:
    _ = look.gettext
    return {
        "global-thread": _("One thread per agent"),
        "per-surface-thread": _("One thread per surface"),
        "apply-duplicates": _("A repeated event is applied again"),
        "snapshot-without-turn": _("A joiner misses the running turn"),
        "no-heartbeat": _("A dead link goes unnoticed"),
        "resend-new-id": _("A resend gets a new id"),
        "no-outbox": _("A message typed offline is dropped"),
        "cursor-without-epoch": _("An old cursor is trusted after a restart"),
        "orphan-turn": _("A restart leaves the turn running"),
        "stop-on-disconnect": _("Losing the sender cancels its turn"),
        "unscoped-recall": _("Recall ignores the conversation"),
        "last-write-wins": _("Realm overwrites without a conflict"),
        "speech-ignores-stop": _("The mouth runs on"),
        "effect-repeats": _("A restart calls a tool again"),
        "read-per-surface": _("Each surface keeps its own read marks"),
        "delete-resurrects": _("A late message revives a deleted conversation"),
        "snapshot-without-question": _("A joiner misses the open question"),
    }


def violation_words(violation: Violation, look: Look, sentence: str = "") -> str:
    """Describe a violation in one sentence. `sentence` takes the place of the usual one, and has the same fields."""
    return (sentence or look.gettext("{name} broke at {time} on {node}: {happened}, but {should}.")).format(
        name=violation.invariant,
        time=clock_text(violation.at_ms),
        node=node_title(violation.node, look),
        happened=translated(violation.happened, look.gettext),
        should=translated(violation.should, look.gettext),
    )


def summary(picked: Mark | Span, look: Look) -> str:
    """One line: when, where and what."""
    item, where = picked.item, node_title(picked.lane, look)
    if isinstance(item, Violation):
        return violation_words(item, look)
    if isinstance(item, Action):
        return dotted(clock_text(picked.at_ms), where, fault_word(item, look))
    lost = ""
    if isinstance(picked, Mark) and picked.source:
        where = f"{node_title(picked.source, look)} → {where}"
        lost = look.gettext("lost") if picked.lost else ""
    return dotted(clock_text(picked.at_ms), where, name_of(type(item)), lost, one_line(gist(item, look), 80))


def frame_text(picked: Mark | Span) -> str:
    text = msgspec.json.format(msgspec.json.encode(picked.item, enc_hook=repr), indent=2).decode()
    return text if len(text) <= _FRAME_CHARACTERS else text[:_FRAME_CHARACTERS] + "\n…"


def gist(frame: Frame, look: Look) -> str:
    """What is most worth knowing of a frame, beside its name."""
    match frame:
        case frames.Say() | events.TextDelta() | events.ReasoningDelta() | events.VoiceRequested() | frames.Search():
            return f"“{frame.text.strip()}”"
        case realm_frames.Append() | events.MessageCommitted():
            return f"“{frame.message.text}”"
        case realm_frames.Replicate() | realm_frames.MemoryNotice():
            return f"{frame.key} = {frame.value}" if frame.value is not None else frame.key
        case realm_frames.Verdict():
            return frame.outcome
        case events.ReplicationUpdated():
            return f"{frame.record.key} {frame.record.state}"
        case events.PartAdded(part=Card() as card):
            return card.title
        case events.PartAdded(part=Picture() as picture):
            return dotted(f"{picture.width}×{picture.height}", picture.alt)
        case events.CallUpdated():
            answerer = frame.call.answered_on
            return dotted(call_words(frame.call, look), node_title(answerer, look) if answerer else "")
        case events.TurnAccepted() if frame.turn.follow_up:
            return look.gettext("follow-up")
        case events.AnchorRenamed() | frames.Rename():
            return f"“{frame.title}”"
        case events.ActivityRequested():
            return frame.activity
        case frames.Snapshot():
            return f"#{frame.cursor[1]}"
        case frames.Error():
            return frame.refusal.code
        case frames.Request():
            return frame.conversation_id
    return ""
