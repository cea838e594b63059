"""Reads the text that widgets really paint, by having them paint on a device that only listens."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QPaintDevice, QPaintEngine, QPainter, QRegion, QTextItem
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QLabel, QLineEdit, QWidget

from anchorlab.ui.surfaces.chat.bubble import Bubble

_DOTS_PER_INCH = 96


class _Listener(QPaintEngine):
    def __init__(self) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.texts: list[str] = []

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def drawTextItem(self, point: object, item: QTextItem) -> None:
        self.texts.append(item.text())

    def _ignore(self, *arguments: Any) -> None:
        pass

    updateState = drawPath = drawPolygon = drawPixmap = drawImage = drawTiledPixmap = _ignore  # type: ignore[assignment]
    drawRects = drawLines = drawEllipse = drawPoints = _ignore


class _Sheet(QPaintDevice):
    def __init__(self, area: QRect) -> None:
        super().__init__()
        self.listener, metrics = _Listener(), QPaintDevice.PaintDeviceMetric
        self._metrics = {
            metrics.PdmWidth: area.width(),
            metrics.PdmHeight: area.height(),
            metrics.PdmDevicePixelRatio: 1,
            metrics.PdmDevicePixelRatioScaled: round(QPaintDevice.devicePixelRatioFScale()),
        }

    def paintEngine(self) -> QPaintEngine:
        return self.listener

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._metrics.get(metric, _DOTS_PER_INCH)


def _ink(widget: QWidget) -> str:
    """The runs of text that a widget paints, without its children's."""
    sheet = _Sheet(widget.rect())
    with QPainter(sheet) as painter:
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.IgnoreMask)
    return " ".join(sheet.listener.texts)


def _letters(text: str) -> Counter[str]:
    """Count a text's letters. Wrapping and right-to-left text change their order."""
    return Counter(filter(str.isalnum, text))


def _claimed(widget: QWidget) -> list[str]:
    """The whole texts that a widget holds. One that paints its own gives them from `painted_texts`."""
    if painted := getattr(widget, "painted_texts", None):
        return list(painted())
    if isinstance(widget, QLineEdit):
        return [widget.text() or widget.placeholderText()]
    if isinstance(widget, QLabel):
        return [widget.text()]
    return [widget.text().replace("&&", "&")] if isinstance(widget, QAbstractButton) else []


def texts_of(widget: QWidget) -> list[str]:
    """The texts that a widget holds if its paint bears them out, and otherwise what it paints."""
    claimed = _claimed(widget)
    if not any(claimed) or widget.size().isEmpty():
        return []
    ink = _ink(widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget)
    held, painted = _letters("".join(claimed).upper()), _letters(ink.upper())
    if isinstance(widget, Bubble):  # it leaves nothing out, and adds only the numbers of a list
        agrees = not held - painted and not any(letter.isalpha() for letter in painted - held)
    else:  # it may be scrolled, or end in "…"
        agrees = not painted - held and (bool(ink.strip()) or not held)
    return claimed if agrees else [ink]


def texts_in(root: QWidget) -> Iterator[str]:
    """The texts of every widget in `root` that is not hidden, whether or not it is scrolled into view."""
    for widget in root.findChildren(QWidget):
        if widget.isVisibleTo(root) and widget.objectName() != "new-messages":  # only scrolling brings that
            yield from filter(None, texts_of(widget))
