"""Ways to draw a `Badge`: a pill and a banner."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from anchorlab.ui.theme import font, paint_icon
from anchorlab.ui.widgets.basic import elide, set_tooltip
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Badge

ICON_PX = 12
ICON_GAP_PX = 4
_WRAPPED = int(Qt.TextFlag.TextWordWrap) | int(Qt.AlignmentFlag.AlignLeft)


def _fitting(painter: QPainter, area: QRect, text: str) -> str:
    """The text, shortened until it fits the area when wrapped."""
    metrics, shown = painter.fontMetrics(), text
    width_px = area.width() * max(1, area.height() // metrics.lineSpacing())
    while metrics.boundingRect(area, _WRAPPED, shown).height() > area.height() and width_px > 0:
        shown, width_px = elide(metrics, text, width_px), width_px - 16
    return shown


class _BadgeWidget(QAbstractButton):
    """The base of the widgets that draw a badge.

    Hidden while it has no badge. It is a button so that Qt gives its text to screen readers.
    """

    def __init__(self, look: Look, name: str) -> None:
        super().__init__()
        self._look = look
        self.badge: Badge | None = None
        self.setObjectName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hide()

    def draw(self, badge: Badge | None) -> None:
        if badge == self.badge:
            return
        self.badge = badge
        self.setText(one_line(badge.text).replace("&", "&&") if badge else "")
        self.setAccessibleName(one_line(badge.text) if badge else "")
        set_tooltip(self, badge.tooltip if badge else "")
        if self.parentWidget() or not badge:
            self.setVisible(badge is not None)
        else:  # showing it now would open it as a window of its own
            self.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)
        self.updateGeometry()
        self.update()


class Pill(_BadgeWidget):
    """An icon and a word on a tint of their tone, or, if `flat`, on nothing."""

    def __init__(self, look: Look, badge: Badge | None = None, *, name: str = "badge", flat: bool = False) -> None:
        super().__init__(look, name)
        self._flat = flat
        self._font = font(look, 12, bold=not flat)
        self._padding_px = 0 if flat else 10
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.draw(badge)

    def make_pressable(self) -> None:
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def _text_left_px(self) -> int:
        return self._padding_px + (ICON_PX + ICON_GAP_PX if self.badge and self.badge.icon else 0)

    def sizeHint(self) -> QSize:
        text_px = QFontMetrics(self._font).horizontalAdvance(self.accessibleName()) + 1
        return QSize(self._text_left_px() + text_px + self._padding_px, 18 if self._flat else 23)

    def heightForWidth(self, width_px: int) -> int:
        """A flat pill that is given this height wraps, where another would end in "…"."""
        if not self._flat:
            return self.sizeHint().height()
        area = QRect(0, 0, width_px - self._text_left_px(), 1000)
        return QFontMetrics(self._font).boundingRect(area, _WRAPPED, self.accessibleName()).height() + 4

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(56, 23))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.badge:
            return
        tokens = self._look.tokens
        colour = tokens.colour(self.badge.tone)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(tokens.text)) if self.hasFocus() else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(QColor("transparent" if self._flat else tokens.tint(self.badge.tone)))
            radius_px = 3 if self._flat else 11
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), radius_px, radius_px)
            line_px = self.sizeHint().height()
            if self.badge.icon:
                paint_icon(painter, self.badge.icon, colour, self._padding_px, (line_px - ICON_PX) / 2, ICON_PX)
            area = self.rect().adjusted(self._text_left_px(), 0, -self._padding_px, 0)
            painter.setFont(self._font)
            painter.setPen(QColor(colour))
            if self.height() > line_px + 8:
                painter.drawText(area.adjusted(0, 1, 0, 0), _WRAPPED, _fitting(painter, area, self.accessibleName()))
            else:
                text = elide(painter.fontMetrics(), self.accessibleName(), area.width())
                painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)


class Banner(_BadgeWidget):
    """A full-width strip whose text wraps. It never takes the focus."""

    def __init__(self, look: Look, badge: Badge | None = None, *, name: str = "banner") -> None:
        super().__init__(look, name)
        self._font = font(look, 13)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.draw(badge)

    def _text_area(self, width_px: int) -> QRect:
        return QRect(36, 8, width_px - 48, 1000)

    def heightForWidth(self, width_px: int) -> int:
        metrics = QFontMetrics(self._font)
        return metrics.boundingRect(self._text_area(width_px), _WRAPPED, self.accessibleName()).height() + 17

    def sizeHint(self) -> QSize:
        return QSize(300, 33)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.badge:
            return
        colour = self._look.tokens.colour(self.badge.tone)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._look.tokens.tint(self.badge.tone)))
            paint_icon(painter, self.badge.icon or "info", colour, 14, 9, 14)
            painter.setFont(self._font)
            painter.setPen(QColor(colour))
            painter.drawText(self._text_area(self.width()), _WRAPPED, self.accessibleName())


class Emblem(QWidget):
    """A large icon on a round tint, at the head of an empty or failed state."""

    def __init__(self, look: Look, icon: str = "chat", tone: str = "muted") -> None:
        super().__init__()
        self._look, self._icon, self._tone = look, icon, tone
        self.setFixedHeight(56)

    def draw(self, icon: str, tone: str) -> None:
        self._icon, self._tone = icon, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        left = (self.width() - 56) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self._look.tokens.tint(self._tone)))
            painter.drawEllipse(QRectF(left, 0, 56, 56))
            paint_icon(painter, self._icon, self._look.tokens.colour(self._tone), left + 15, 15, 26)
