"""One row of the thread: reasoning, its parts, the bubble, and the line of states and controls under it."""

from collections.abc import Iterator
from itertools import groupby

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from anchorlab.ui.surfaces.chat.bubble import Bubble, Skin
from anchorlab.ui.surfaces.chat.context import RowContext
from anchorlab.ui.surfaces.chat.parts import CardBox, ToolLine, Waveform
from anchorlab.ui.surfaces.chat.pictures import Gallery
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import discard
from anchorlab.ui.widgets.pictures import paint_portrait
from anchorlab.viewmodel.chat.markdown import render_lines
from anchorlab.viewmodel.surface_labels import labels
from anchorlab.viewmodel.theme import mix
from anchorlab.viewmodel.view import Badge, CardView, MessageView, PartView, PictureView, TextView, ToolView, WaveView

PORTRAIT_PX = 26
BUBBLE_SHARE, BUBBLE_MAX_PX = 0.86, 640
ITEM_GAP_PX, LINE_GAP_PX, PART_GAP_PX, ROW_GAP_PX = 7, 4, 6, 12

Piece = Bubble | Gallery | CardBox | ToolLine | Waveform


class Footer(QWidget):
    """A message's origin, state, memory chips and controls, flowing over as many lines as they need."""

    def __init__(self, parent: QWidget, context: RowContext) -> None:
        super().__init__(parent)
        self._context = context
        self._drawn: object = None
        self._fitted: object = None
        self._items: list[QWidget] = []

    def draw(self, row: MessageView) -> None:
        source = (row.meta, row.status, row.facts, row.controls, row.kind)
        if source == self._drawn:
            return
        self._drawn, self._fitted = source, None
        context, look = self._context, self._context.look
        for item in self._items:
            discard(item)
        self._items = [Pill(look, Badge(row.meta), name="meta", flat=True)] if row.meta else []
        if row.status:
            is_ending = row.kind == "ending"
            self._items.insert(0 if is_ending else 1, Pill(look, row.status, name="status", flat=not is_ending))
        for fact in row.facts:
            chip = Pill(look, fact.chip, name=f"chip:{fact.key}")
            chip.make_pressable()
            chip.clicked.connect(context.show_memory)
            self._items.append(chip)
        self._items += [context.button(control, "small") for control in row.controls]
        for item in self._items:
            item.setParent(self)
            item.show()

    def fit(self, width_px: int, leaning: float) -> None:
        """Lay the items out at that width. `leaning` is 0 for left, 0.5 for centred and 1 for right."""
        if self._fitted == (width_px, leaning):
            return
        self._fitted = (width_px, leaning)
        for item in self._items:
            hint = item.sizeHint()
            wraps = isinstance(item, Pill) and hint.width() > width_px
            item.resize(min(hint.width(), width_px), item.heightForWidth(width_px) if wraps else hint.height())
        buttons = [item for item in self._items if not isinstance(item, Pill)]  # they stay on one line
        lines: list[list[QWidget]] = []
        for group in filter(None, [*([item] for item in self._items if item not in buttons), buttons]):
            if not lines or _line_width_px([*lines[-1], *group]) > width_px:
                lines.append([])
            lines[-1] += group
        top_px = 0
        for line in lines:
            left_px, height_px = round((width_px - _line_width_px(line)) * leaning), max(i.height() for i in line)
            for item in line:
                item.move(left_px, top_px + (height_px - item.height()) // 2)
                left_px += item.width() + ITEM_GAP_PX
            top_px += height_px + LINE_GAP_PX
        self.resize(width_px, max(0, top_px - LINE_GAP_PX))


def _line_width_px(line: list[QWidget]) -> int:
    return sum(item.width() + ITEM_GAP_PX for item in line) - ITEM_GAP_PX


class MessageRow(QWidget):
    refolded = Signal()

    def __init__(self, parent: QWidget, context: RowContext, row: MessageView) -> None:
        super().__init__(parent)
        self.setObjectName(row.id)
        self.row, self._context = row, context
        self._fitted_px = 0
        self._reasoning: tuple[Pill, Bubble] | None = None
        self._parts: tuple[PartView, ...] = ()
        self._pieces: list[Piece] = []
        self.bubble = Bubble(context, "bubble")
        self.bubble.setParent(self)
        self._footer = Footer(self, context)
        self._draw()

    def draw(self, row: MessageView) -> None:
        if row is not self.row:
            self.row = row
            self._draw()

    def _draw(self) -> None:
        row = self.row
        self._fitted_px = 0
        if row.parts != self._parts:
            self._draw_parts()
        self.bubble.setVisible(row.has_bubble)
        self.bubble.draw(row.copy_text or row.text, row.blocks, self._skin())
        self._footer.draw(row)
        if row.reasoning or self._reasoning:
            self._draw_reasoning()

    def _draw_parts(self) -> None:
        """A person's pictures or waveform go inside their bubble. A reply's parts stand above its last text."""
        self._parts = self.row.parts
        for piece in filter(None, (*self._pieces, self.bubble.lead)):
            discard(piece)
        self._pieces, self.bubble.lead = list(self._make_pieces()), None
        for piece in self._pieces:
            piece.setParent(self)
        if self.row.mine and self.row.has_bubble and self._pieces and isinstance(self._pieces[-1], Gallery | Waveform):
            self.bubble.lead = self._pieces[-1]
            self._pieces.pop().setParent(self.bubble)
        for piece in filter(None, (*self._pieces, self.bubble.lead)):
            piece.show()

    def _make_pieces(self) -> Iterator[Piece]:
        context, row = self._context, self.row
        for _kind, run in groupby(row.parts, key=type):
            parts = list(run)
            if pictures := [part for part in parts if isinstance(part, PictureView)]:
                yield Gallery(context, pictures, small=row.mine and row.has_bubble)
            for part in parts:
                if isinstance(part, TextView):
                    bubble = Bubble(context, "bubble")
                    bubble.draw(part.text, part.blocks, Skin(context.look.tokens.text, context.look.tokens.raised))
                    yield bubble
                elif isinstance(part, WaveView):
                    yield Waveform(context, part)
                elif isinstance(part, CardView):
                    yield from self._card_pieces(part, part.tool)
                elif isinstance(part, ToolView):
                    yield from self._card_pieces(None, part)

    def _card_pieces(self, card: CardView | None, tool: ToolView | None) -> Iterator[Piece]:
        if card or (tool and tool.question):
            yield CardBox(self._context, card, tool)
        if tool and tool.step:
            yield ToolLine(self._context.look, tool)

    @property
    def bubbles(self) -> list[Bubble]:
        """One for each run of the message's text."""
        return [piece for piece in (*self._pieces, self.bubble) if isinstance(piece, Bubble) and not piece.isHidden()]

    def _skin(self) -> Skin:
        row, tokens = self.row, self._context.look.tokens
        if row.stalled:
            return Skin(tokens.colour("muted"), outline=tokens.control_hover, dashed=True)
        if row.kind == "streaming":
            tone = tokens.colour(self._context.tone)
            return Skin(tokens.text, tokens.raised, mix(tokens.raised, tone, 0.65), caret=tone)
        if row.kind == "outbox":
            return Skin(tokens.text, outline=tokens.colour("pending"), dashed=True, mine=True)
        if row.kind == "refused":
            return Skin(tokens.text, tokens.tint("fault"), tokens.colour("fault"), mine=True)
        return Skin(tokens.text, tokens.bubble if row.mine else tokens.raised, mine=row.mine)

    def _is_unfolded(self) -> bool:
        return self._context.unfolded.get(self.row.id, self.row.reasoning_is_open)

    def _draw_reasoning(self) -> None:
        look, text, unfolded = self._context.look, self.row.reasoning, self._is_unfolded()
        if self._reasoning is None:
            self._reasoning = Pill(look, name="reasoning", flat=True), Bubble(self._context, "reasoning-text", 13)
            for part in self._reasoning:
                part.setParent(self)
            self._reasoning[0].make_pressable()
            self._reasoning[0].clicked.connect(self._refold)
        toggle, body = self._reasoning
        chevron = "chevron-down" if unfolded else "chevron-right"
        toggle.draw(Badge(labels(look)["reasoning"], "muted", chevron) if text else None)
        body.setVisible(unfolded and bool(text))
        if unfolded:
            body.draw(text, render_lines(text), Skin(look.tokens.colour("muted"), outline=look.tokens.line))

    def _refold(self) -> None:
        self._context.unfolded[self.row.id] = not self._is_unfolded()
        self._draw()
        self.refolded.emit()

    def fit(self, width_px: int) -> int:
        """Lay the row out at that width, and give its height."""
        if width_px == self._fitted_px:
            return self.height()
        self._fitted_px, row, top_px = width_px, self.row, 0
        is_centred = row.kind == "ending" and not (row.meta or row.status)
        left_px = 0 if row.mine or is_centred else PORTRAIT_PX + 8
        room_px = min(round(width_px * BUBBLE_SHARE), BUBBLE_MAX_PX)
        parts: list[Pill | Piece] = [*(self._reasoning or ()), *self._pieces, self.bubble]
        for part in parts:
            if part.isHidden():
                continue
            if isinstance(part, Pill):
                part.resize(part.sizeHint())
            else:
                part.fit(min(room_px, width_px - left_px))
            part.move(width_px - part.width() if row.mine else left_px, top_px)
            top_px += part.height() + (PART_GAP_PX if part in self._pieces else LINE_GAP_PX)
        self._footer.fit(width_px - left_px - 4, 0.5 if is_centred else row.mine)
        self._footer.move(left_px + 2, top_px)
        self.resize(width_px, top_px + self._footer.height() + ROW_GAP_PX)
        self.update()
        return self.height()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.row.mine and (self._pieces or self.row.has_bubble):
            top_px = max(0, self._footer.y() - LINE_GAP_PX - PORTRAIT_PX)
            with QPainter(self) as painter:
                area = QRectF(0, top_px, PORTRAIT_PX, PORTRAIT_PX)
                paint_portrait(painter, area, self._context.agent, self._context.look)
