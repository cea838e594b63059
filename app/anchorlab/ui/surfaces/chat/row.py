"""One row of the thread: reasoning, the bubble, and the line of states and controls under it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from anchorlab.agents.profile import AgentProfile
from anchorlab.ui.surfaces.chat.bubble import Bubble, Skin
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import control_button, discard
from anchorlab.ui.widgets.pictures import paint_portrait
from anchorlab.viewmodel.chat.markdown import render_lines
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import labels
from anchorlab.viewmodel.theme import mix
from anchorlab.viewmodel.view import Badge, Control, MessageView

PORTRAIT_PX = 26
BUBBLE_SHARE, BUBBLE_MAX_PX = 0.86, 640
ITEM_GAP_PX, LINE_GAP_PX, ROW_GAP_PX = 7, 4, 12


@dataclass
class RowContext:
    """What the rows of one conversation share."""

    look: Look
    press: Callable[[Control], None]
    show_memory: Callable[[], None]
    tone: str = "accent"
    agent: AgentProfile = field(default_factory=AgentProfile)
    unfolded: dict[str, bool] = field(default_factory=dict)  # reasoning that a person opened or closed, by row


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
        self._items += [control_button(look, control, context.press, "small") for control in row.controls]
        for item in self._items:
            item.setParent(self)
            item.show()

    def fit(self, width_px: int, leaning: float) -> None:
        """`leaning` is 0 for left, 0.5 for centred and 1 for right."""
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
        self.bubble = Bubble(self, context.look, "bubble")
        self._footer = Footer(self, context)
        self._draw()

    def draw(self, row: MessageView) -> None:
        if row is not self.row:
            self.row = row
            self._draw()

    def _draw(self) -> None:
        row = self.row
        self._fitted_px = 0
        self.bubble.setVisible(row.kind != "ending")
        self.bubble.draw(row.text, row.blocks, self._skin())
        self._footer.draw(row)
        if row.reasoning or self._reasoning:
            self._draw_reasoning()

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
        """Until a person chooses, reasoning is open only while there is nothing else to read."""
        return self._context.unfolded.get(self.row.id, not self.row.text)

    def _draw_reasoning(self) -> None:
        look, text, unfolded = self._context.look, self.row.reasoning, self._is_unfolded()
        if self._reasoning is None:
            self._reasoning = Pill(look, name="reasoning", flat=True), Bubble(self, look, "reasoning-text", 13)
            self._reasoning[0].setParent(self)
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
        is_centred = not (row.mine or row.meta or row.status)
        left_px = 0 if row.mine or is_centred else PORTRAIT_PX + 8
        room_px = min(round(width_px * BUBBLE_SHARE), BUBBLE_MAX_PX)
        for part in (*(self._reasoning or ()), self.bubble):
            if part.isHidden():
                continue
            if isinstance(part, Bubble):
                part.fit(room_px)
            else:
                part.resize(part.sizeHint())
            part.move(width_px - part.width() if row.mine else left_px, top_px)
            top_px += part.height() + LINE_GAP_PX
        self._footer.fit(width_px - left_px - 4, 0.5 if is_centred else row.mine)
        self._footer.move(left_px + 2, top_px)
        self.resize(width_px, top_px + self._footer.height() + ROW_GAP_PX)
        self.update()
        return self.height()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.row.mine and not self.bubble.isHidden():
            top_px = self.bubble.geometry().bottom() - PORTRAIT_PX + 1
            with QPainter(self) as painter:
                area = QRectF(0, top_px, PORTRAIT_PX, PORTRAIT_PX)
                paint_portrait(painter, area, self._context.agent, self._context.look)
