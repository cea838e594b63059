"""What the avatar shows of the end of the thread. The rest is in its transcript."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from anchorlab.viewmodel.chat.markdown import render_plain
from anchorlab.viewmodel.chat.plain_text import plain_text
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import CardView, MessageView, PictureView, SurfaceView, TextView, ToolView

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


def _strip(rows: list[MessageView], reply: MessageView | None) -> MessageView | None:
    if reply and reply.kind == "streaming":
        return replace(reply, blocks=_being_written(reply.blocks), reasoning="", parts=())
    mine = next((row for row in reversed(rows) if row.mine), None)
    if mine is None:
        return None
    mine = replace(mine, blocks=mine.blocks[-_BLOCKS:], parts=() if mine.pictures and mine.blocks else mine.parts)
    if reply and len(reply.facts) > 1:  # the chips need the whole line
        return replace(mine, meta="", status=reply.status, facts=reply.facts)
    return replace(mine, status=reply.status or mine.status, facts=reply.facts) if reply else mine


def _footer(view: SurfaceView, reply: MessageView | None, strip: MessageView | None) -> MessageView | None:
    last = (view.tail or view.messages)[-1]
    if last.kind in ("ending", "outbox", "refused") and not (strip and strip.id == last.id):
        return replace(last, meta=one_line(last.text, 40) or last.meta)
    return replace(reply, meta="") if reply and strip is None and (reply.facts or reply.status) else None


def exchange_of(view: SurfaceView, look: Look) -> Exchange:
    """In the product voice there is no strip: the caption quotes the person until the reply begins."""
    if not view.conversation or not (view.messages or view.tail):
        return Exchange(f"{view.notice.title}{_NEW_LINE}{view.notice.body}" if view.notice else "")
    rows = [row for row in (*view.messages[-_ROWS_BACK:], *view.tail) if row.kind != "refused"]
    last = next((row for row in view.tail if row.kind == "streaming"), rows[-1] if rows else None)
    reply = last if last and last.kind != "ending" and not last.mine else None
    tool = reply.tools[-1] if reply and reply.tools else None
    if tool and tool.controls and look.audience:
        tool = replace(tool, status=None)  # its buttons say that it waits
    has_strip = not (look.audience or tool) and not (
        view.tail and view.tail[-1].kind == "refused" and last and last.kind != "streaming"
    )
    strip = _strip(rows, reply) if has_strip else None
    caption = _caption(reply, look) if reply and (reply.kind == "message" or tool) else ""
    mine = next((row for row in reversed(rows) if row.mine), None)
    is_unanswered = reply is None or (reply.kind == "streaming" and not tool)
    if look.audience and is_unanswered and mine and mine.text.strip():
        caption = f"“{one_line(mine.text)}”"
    held = (reply and _held(reply)) or (_held(mine) if mine and is_unanswered else None)
    return Exchange(caption, strip, held, tool, _footer(view, reply, strip))
