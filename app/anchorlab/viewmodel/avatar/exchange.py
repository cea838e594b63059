"""What the avatar shows of the end of the thread. The rest is in its transcript."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from anchorlab.viewmodel.chat.markdown import render_plain
from anchorlab.viewmodel.chat.plain_text import plain_text
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import CardView, MessageView, PictureView, SurfaceView, TextView, ToolView, WaveView

_SENTENCE_START = re.compile(r"(?<=[.!?…]) (?=\w)|(?<=[。！？])(?=\w)")
_NEW_LINE = "\N{LINE SEPARATOR}"
_BLOCKS = 6  # more than the caption or the strip has room for
_CARD_LINES = 3
_ROWS_BACK = 40  # more than a full queue of turns


class Exchange(NamedTuple):
    caption: str = ""
    """For when nothing is being said."""
    row: MessageView | None = None
    """In the strip under the caption: the reply as it streams, or else the message that it answers."""
    held: CardView | PictureView | None = None
    """What the character holds up."""
    tool: ToolView | None = None
    """The reply's last tool, which takes the strip's place."""
    footer: MessageView | None = None
    """The state and controls of a message that would otherwise not be seen."""
    has_caption: bool = True
    """In the product voice, a spoken message takes the caption's place until the reply begins."""

    @property
    def question(self) -> str:
        return self.tool.question if self.tool and self.tool.state == "asking" else ""


def _is_prose(block: str) -> bool:
    return "<pre" not in block and "<table" not in block


def _caption(reply: MessageView, look: Look) -> str:
    """A line for each paragraph or item of its last words. Code and tables are for the transcript."""
    runs = [part.blocks for part in reply.parts if isinstance(part, TextView)]
    blocks = (reply.blocks or (runs[-1] if runs else ()))[:_BLOCKS]
    lines = [plain_text(block) for block in blocks if _is_prose(block)]
    if len(lines) < len(blocks):
        lines.append(look.gettext("There is more in the transcript."))
    return _NEW_LINE.join(filter(None, lines))


def _being_written(blocks: tuple[str, ...]) -> tuple[str, ...]:
    """The last sentence alone, which the strip can show whole. Code and tables keep their shape."""
    if not blocks or not _is_prose(blocks[-1]):
        return blocks[-1:]
    return render_plain(_SENTENCE_START.split(plain_text(blocks[-1]))[-1])


def _held(row: MessageView) -> CardView | PictureView | None:
    held = next((part for part in reversed(row.parts) if isinstance(part, CardView | PictureView)), None)
    if not isinstance(held, CardView):
        return held
    lines = held.lines if len(held.lines) <= _CARD_LINES else (*held.lines[: _CARD_LINES - 1], held.lines[-1])
    return replace(held, lines=lines, tool=None)


def _waveform(row: MessageView) -> tuple[WaveView, ...]:
    """The one part that fits the strip. The character holds up the pictures."""
    return tuple(part for part in row.parts if isinstance(part, WaveView))


def _strip(mine: MessageView | None, reply: MessageView | None) -> MessageView | None:
    if reply and reply.kind == "streaming":
        return replace(reply, blocks=_being_written(reply.blocks), reasoning="", parts=())
    if mine is None:
        return None
    mine = replace(mine, blocks=mine.blocks[-_BLOCKS:], parts=() if reply else _waveform(mine))
    if reply and len(reply.facts) > 1:  # the chips need the whole line
        return replace(mine, meta="", status=reply.status, facts=reply.facts)
    return replace(mine, status=reply.status or mine.status, facts=reply.facts) if reply else mine


def _footer(view: SurfaceView, reply: MessageView | None, strip: MessageView | None) -> MessageView | None:
    last = (view.tail or view.messages)[-1]
    if last.kind in ("ending", "outbox", "refused") and not (strip and strip.id == last.id):
        return replace(last, meta=one_line(last.text, 40) or last.meta)
    return replace(reply, meta="") if reply and strip is None and (reply.facts or reply.status) else None


def _shown_tool(reply: MessageView | None, look: Look) -> ToolView | None:
    tool = reply.tools[-1] if reply and reply.tools else None
    return replace(tool, status=None) if tool and tool.controls and look.audience else tool  # buttons say that it waits


def exchange_of(view: SurfaceView, look: Look) -> Exchange:
    """Choose what the avatar shows of a view.

    The product voice has less on screen: the person's words, only until the reply begins.
    """
    if not view.conversation or not (view.messages or view.tail):
        return Exchange(f"{view.notice.title}{_NEW_LINE}{view.notice.body}" if view.notice else "")
    rows = [row for row in (*view.messages[-_ROWS_BACK:], *view.tail) if row.kind != "refused"]
    streaming = next((row for row in view.tail if row.kind == "streaming"), None)
    reply = streaming or (rows[-1] if rows and rows[-1].kind == "message" and not rows[-1].mine else None)
    mine, tool = next((row for row in reversed(rows) if row.mine), None), _shown_tool(reply, look)
    is_answered = reply is not None and (reply is not streaming or tool is not None)
    caption, strip = _caption(reply, look) if reply and is_answered else "", None
    unanswered = None if is_answered else mine
    if not look.audience:
        is_displaced = tool is not None or (not streaming and any(row.kind == "refused" for row in view.tail[-1:]))
        strip = None if is_displaced else _strip(mine, reply)
    elif unanswered and _waveform(unanswered) and not (reply and (reply.text or reply.parts)):
        strip = replace(unanswered, meta="", parts=_waveform(unanswered))
    elif unanswered and unanswered.text.strip():
        caption = f"“{one_line(unanswered.text)}”"
    held = (_held(reply) if reply else None) or (_held(unanswered) if unanswered else None)
    return Exchange(caption, strip, held, tool, _footer(view, reply, strip), not (look.audience and strip))
