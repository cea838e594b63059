"""What the avatar's own part of its window shows at an instant."""

from functools import lru_cache
from typing import NamedTuple

from anchorlab.surface.client import SurfaceClient
from anchorlab.surface.thread import Thread
from anchorlab.viewmodel.avatar.exchange import Exchange
from anchorlab.viewmodel.avatar.pose import Pose, pose_at
from anchorlab.viewmodel.avatar.speech import Utterance, utterance_at
from anchorlab.viewmodel.avatar.stage_time import StageTime
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted
from anchorlab.viewmodel.view import Badge, SurfaceView

_PAGE_CHARACTERS = 400  # more than a caption's lines can hold; only a page is ever laid out


class Moment(NamedTuple):
    """The part that time alone changes."""

    pose: Pose
    status: Badge
    speaking: bool
    utterance: Utterance | None
    spoken: bool
    """The last speech ran to its end: nothing stopped it."""
    cue: str
    """The activity or emotion, which chooses among a character's own pictures."""


class Line(NamedTuple):
    """What a caption holds, and the span of the word that is being spoken."""

    text: str
    word: tuple[int, int] | None = None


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
    """Return the sentence that was spoken last, while its reply still streams.

    While the next sentence is still being written, the one before stays in the caption.
    """
    if thread and thread.speech and thread.stream and thread.speech.end_ms <= now_ms:
        return utterance_at(thread.speech, now_ms) if thread.speech.turn.turn_id == thread.stream.turn.turn_id else None
    return None


def moment_at(
    client: SurfaceClient, view: SurfaceView, now_ms: int, look: Look, time: StageTime | None = None
) -> Moment:
    now_ms = max(now_ms, time.speech_ms) if time else now_ms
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
    speech = speech if speech and speech.end_ms > now_ms else None
    pose_ms, since_ms = (time.shown_ms, time.posed_ms) if time else (now_ms, since_ms)
    pose = pose_at(pose_ms, cue, previous, since_ms, mouth)
    spoken = not view.asleep and thread is not None and thread.speech is not None and thread.speech.end_ms <= now_ms
    return Moment(pose, _status(cue, speech is not None, view.tone, look), speech is not None, utterance, spoken, cue)


def _page(text: str, word: tuple[int, int] | None = None) -> Line:
    start = max(0, word[0] - 1) // _PAGE_CHARACTERS * _PAGE_CHARACTERS if word else 0
    return Line(text[start : start + 2 * _PAGE_CHARACTERS], word and (word[0] - start, word[1] - start))


def captions(exchange: Exchange, moment: Moment) -> tuple[Line, Line]:
    """The caption, and a line above it. An open question keeps the caption, so what leads up to it goes above."""
    utterance, question = moment.utterance, exchange.question
    if not exchange.has_caption:
        return Line(""), Line("")
    if not question:
        return _page(utterance.text, utterance.word) if utterance else _page(exchange.caption), Line("")
    if utterance is None or not moment.speaking:
        return _page(question), Line("")
    if (start := question.find(utterance.text)) < 0:
        return _page(question), _page(utterance.text, utterance.word)
    return _page(question, (start + utterance.word[0], start + utterance.word[1])), Line("")


def shown_status(exchange: Exchange, moment: Moment, look: Look) -> Badge | None:
    """Return the status to show under the character, if any.

    A product lets its character's face say what it is doing, and a banner what is wrong.
    """
    return None if look.audience or exchange.question else moment.status
