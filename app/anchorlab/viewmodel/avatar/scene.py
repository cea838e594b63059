"""What the avatar's own part of its window shows at an instant."""

import re
from functools import lru_cache
from html import unescape
from typing import NamedTuple

from msgspec.structs import replace

from anchorlab.surface.client import SurfaceClient
from anchorlab.surface.thread import Thread
from anchorlab.viewmodel.avatar.pose import Pose, pose_at
from anchorlab.viewmodel.avatar.speech import Utterance, utterance_at
from anchorlab.viewmodel.chat.markdown import render_plain
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted
from anchorlab.viewmodel.view import Badge, MessageView, SurfaceView

_BREAKS = re.compile(r"</(?:p|li|t[dh]|h\d)>|<br\s*/?>")
_TAGS = re.compile(r"<[^>]*>")
_SENTENCE_START = re.compile(r"(?<=[.!?…]) (?=\w)|(?<=[。！？])(?=\w)")
_BLOCKS = 6  # more than the caption or the card has room for
_ROWS_BACK = 40  # more than a full queue of turns


class Moment(NamedTuple):
    """The part that time alone changes."""

    pose: Pose
    status: Badge
    speaking: bool
    utterance: Utterance | None
    spoken: bool
    """The last speech ran to its end: nothing stopped it."""


class Exchange(NamedTuple):
    """The end of the thread: a caption for when nothing is being said, and the card under it."""

    caption: str
    card: MessageView | None


def _cue_word(cue: str, look: Look) -> str:
    _ = look.gettext
    return {
        "idle": _("Ready"),
        "listening": _("Listening"),
        "thinking": _("Thinking"),
        "greet": _("Greeting"),
        "agree": _("Agreeing"),
        "celebrating": _("Celebrating"),
        "neutral": _("Replying"),
        "happy": _("Happy"),
        "sad": _("Sad"),
        "surprised": _("Surprised"),
        "confused": _("Confused"),
        "worried": _("Worried"),
        "excited": _("Excited"),
        "asleep": _("Asleep"),
        "offline": _("Out of touch"),
    }[cue]


@lru_cache(maxsize=64)
def _status(cue: str, speaking: bool, tone: str, look: Look) -> Badge:
    word = _cue_word(cue, look)
    if speaking:
        mood = "" if look.audience or cue in ("idle", "neutral") else word.lower()
        return Badge(dotted(look.gettext("Speaking"), mood), tone, "sound")
    own = {"asleep": ("pending", "moon"), "offline": ("fault", "bolt"), "idle": ("muted", "dot")}
    return Badge(word, *own.get(cue, (tone, "spark")))


def _last_sentence(thread: Thread | None, now_ms: int) -> Utterance | None:
    """While the next sentence is still being written, the one before stays in the caption."""
    if thread and thread.speech and thread.stream and thread.speech.end_ms <= now_ms:
        return utterance_at(thread.speech, now_ms) if thread.speech.turn.turn_id == thread.stream.turn.turn_id else None
    return None


def moment_at(client: SurfaceClient, view: SurfaceView, now_ms: int, look: Look) -> Moment:
    thread, speech = client.thread, None if view.asleep else client.speech
    utterance = utterance_at(speech, now_ms) if speech else _last_sentence(thread, now_ms)
    cue: str
    previous: str
    cue, previous, since_ms = (
        (thread.activity, thread.previous_activity, thread.activity_at_ms) if thread else ("idle", "idle", 0)
    )
    if view.asleep:
        cue = previous = "asleep"
    elif client.dialer.failures and speech is None:
        cue = previous = "offline"
    elif cue == "idle" and thread and thread.retryable and thread.retryable.state == "failed":
        cue = "worried"
    # A laugh or a gasp may open the mouth, but only until speech begins.
    is_free = thread is not None and thread.stream is not None and thread.speech is None
    mouth = utterance.mouth if utterance else None if is_free else 0.0
    pose = pose_at(now_ms, cue, previous, since_ms, mouth)
    spoken = not view.asleep and thread is not None and thread.speech is not None and thread.speech.end_ms <= now_ms
    return Moment(pose, _status(cue, speech is not None, view.tone, look), speech is not None, utterance, spoken)


def _words(blocks: tuple[str, ...]) -> str:
    """A line for each paragraph or item. Code is for the transcript, unless there is nothing else."""
    prose = [block for block in blocks if not block.startswith("<pre")] or blocks
    lines = (" ".join(unescape(_TAGS.sub("", _BREAKS.sub(" ", block))).split()) for block in prose)
    return "\N{LINE SEPARATOR}".join(filter(None, lines))


def _being_written(blocks: tuple[str, ...]) -> tuple[str, ...]:
    """The last sentence alone, which the card can show whole. Code and tables keep their shape."""
    if not blocks or "<pre" in blocks[-1] or "<table" in blocks[-1]:
        return blocks[-1:]
    return render_plain(_SENTENCE_START.split(_words(blocks[-1:]))[-1])


def exchange_of(view: SurfaceView) -> Exchange:
    """The card holds a reply as it streams. Otherwise it holds the last message, with what its reply remembered."""
    rows = [row for row in (*view.messages[-_ROWS_BACK:], *view.tail) if row.kind != "refused"]
    if not rows:
        return Exchange(f"{view.notice.title}\N{LINE SEPARATOR}{view.notice.body}" if view.notice else "", None)
    caption, last = "", rows[-1]
    card = next((row for row in view.tail if row.kind == "streaming"), None)
    if card is None:
        card = next((row for row in reversed(rows) if row.mine), None)
        if last.kind == "message" and not last.mine:
            caption = _words(last.blocks[:_BLOCKS])
            if card and len(last.facts) > 1:  # the chips need the whole line
                card = replace(card, meta="", status=last.status, facts=last.facts)
            elif card:
                card = replace(card, status=last.status or card.status, facts=last.facts)
    if card is None:
        return Exchange(caption, None)
    blocks = _being_written(card.blocks) if card.kind == "streaming" else card.blocks[-_BLOCKS:]
    return Exchange(caption, replace(card, blocks=blocks, reasoning=""))
