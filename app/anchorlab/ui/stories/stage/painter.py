"""Paints a slide around its windows, and says which areas differ between two slides."""

from functools import lru_cache

from PySide6.QtCore import QMarginsF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QRegion

from anchorlab.ui.stories.stage import devices, thread, titles
from anchorlab.ui.stories.stage.backdrop import backdrop, inks_of
from anchorlab.ui.stories.stage.brushes import HINTS, faded, paint_line
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.layout import LABEL_PX, SHAPES, Canvas, Slot, eased, shape_name
from anchorlab.viewmodel.stories.slide import Device, Slide, Touch
from anchorlab.viewmodel.surface_labels import dotted

_TOUCH_PX = 80
_LATER_VEIL = 0.9


class StagePainter:
    """Paints slides.

    It paints in pixels, `zoom` for each of the canvas's. A painter's clip says how much of the work is needed.
    """

    def __init__(self, look: Look, canvas: Canvas, zoom: float, pixel_ratio: float = 1) -> None:
        self.look, self.canvas, self.zoom, self.inks = look, canvas, zoom, inks_of(look)
        self.whole = QRect(0, 0, round(canvas.width * zoom), round(canvas.height * zoom))
        self._backdrop = backdrop(
            look, round(self.whole.width() * pixel_ratio), round(self.whole.height() * pixel_ratio)
        )

    def screen(self, slot: Slot) -> QRect:
        """A window's place. It is on whole pixels, so that its picture is copied and not resampled."""
        return QRect(*(round(length * self.zoom) for length in slot.rectangle))

    def mask(self, name: str, device: Device) -> QRegion:
        """The pixels of a window that stay. The device's corners cover the rough edge of this."""
        if devices.is_dark_screen(device):
            return QRegion()
        radius = max(0.0, SHAPES[shape_name(name)].corner * device.slot.scale - 4) * self.zoom
        screen = self.screen(device.slot)
        return _rounded_region(screen.width(), screen.height(), int(radius)).translated(screen.topLeft())

    def paint(self, painter: QPainter, slide: Slide, exposed: QRegion) -> None:
        """Paint all but the windows, which are there already."""
        self._paint_around(painter, slide, exposed)
        self._paint_over(painter, slide, exposed)

    def _paint_around(self, painter: QPainter, slide: Slide, exposed: QRegion) -> None:
        for name, device in slide.devices.items():
            exposed = exposed - self.mask(name, device)
        if exposed.isEmpty() or slide.card.opacity == 1:
            return
        painter.save()
        painter.setClipRegion(exposed, Qt.ClipOperation.IntersectClip)
        painter.drawImage(self.whole, self._backdrop)
        painter.setRenderHints(HINTS)
        painter.scale(self.zoom, self.zoom)
        if any(
            exposed.intersects(self._pixels(thread.strand_area(strand))) for strand in slide.strands.values()
        ) or any(exposed.intersects(self._pixels(thread.hub_area(hub, slide, self.look))) for hub in slide.hubs):
            thread.paint_threads(painter, slide, self.look, self.inks)
        for name, device in slide.devices.items():
            if exposed.intersects(self._device_area(name, device)):
                devices.paint_body(painter, name, device, self._screen_on_canvas(device), self.inks)
                self._paint_label(painter, slide, name, device)
        if exposed.intersects(self._pixels(titles.heading_area(self.canvas))):
            titles.paint_heading(painter, slide, self.look, self.inks)
        if slide.caption.text and exposed.intersects(self._pixels(titles.caption_area(self.canvas))):
            titles.paint_caption(painter, slide, self.look, self.inks)
        painter.restore()

    def _paint_over(self, painter: QPainter, slide: Slide, exposed: QRegion) -> None:
        painter.save()
        painter.setRenderHints(HINTS)
        painter.scale(self.zoom, self.zoom)
        for name, device in slide.devices.items():
            if exposed.intersects(self.screen(device.slot).adjusted(-6, -6, 6, 6)):
                screen = self._screen_on_canvas(device)
                devices.paint_glass(painter, name, device, screen, self.inks, self.look.tokens.text)
        if slide.touch:
            self._paint_touch(painter, slide.touch)
        if slide.later.opacity:
            self._cover(painter, self._later_area(), slide.later.opacity * _LATER_VEIL)
            titles.paint_later(painter, slide, self.look, self.inks)
        if slide.card.opacity:
            self._cover(painter, self._canvas_area(), min(1.0, slide.card.opacity * 1.8))
            titles.paint_card(painter, slide, self.look, self.inks)
        painter.restore()

    def changes(self, old: Slide, new: Slide) -> QRegion:
        if old.card != new.card or old.canvas != new.canvas:
            return QRegion(self.whole)
        if new.card.opacity == 1:
            return QRegion()
        areas: list[QRectF] = []
        if old.later != new.later:
            areas.append(self._later_area())
        if old.caption != new.caption:
            areas.append(titles.caption_area(self.canvas))
        if (old.title, old.clock, old.troubles) != (new.title, new.clock, new.troubles):
            areas.append(titles.heading_area(self.canvas))
        changed = QRegion()
        for one, other in ((old, new), (new, old)):
            pulsing = {pulse.surface for pulse in one.pulses}
            for name, strand in one.strands.items():
                if strand != other.strands.get(name) or name in pulsing:
                    areas.append(thread.strand_area(strand))
            areas += [thread.hub_area(hub, one, self.look) for hub in one.hubs if hub not in other.hubs]
            if one.touch and one.touch != other.touch:
                areas.append(QRectF(*one.touch.at, 0, 0) + QMarginsF(*[_TOUCH_PX] * 4))
            for name, device in one.devices.items():
                changed += self._device_change(name, device, one, other)
        for area in areas:
            changed += self._pixels(area)
        return changed & QRegion(self.whole)

    def _device_change(self, name: str, device: Device, one: Slide, other: Slide) -> QRegion:
        before = other.devices.get(name)
        if device == before and _cause(one, name) == _cause(other, name):
            return QRegion()
        region = QRegion(self._device_area(name, device))
        if before is not None and before.slot == device.slot:  # only its light or its name has changed
            inset = round(16 * device.slot.scale * self.zoom)
            region -= QRegion(self.screen(device.slot).adjusted(inset, inset, -inset, -inset))
        return region

    def _paint_label(self, painter: QPainter, slide: Slide, name: str, device: Device) -> None:
        cause, inks = _cause(slide, name), self.inks
        colour = inks.colour("fault" if cause else "text" if device.glow > 0.5 else "muted")
        text, size_px = dotted(device.label, cause), 25 if self.canvas.is_close else 22
        paint_line(painter, self.look, _label_area(name, device), text, size_px, faded(colour, device.slot.presence))

    def _paint_touch(self, painter: QPainter, touch: Touch) -> None:
        at, down, spread = QPointF(*touch.at), eased(min(1.0, touch.share)), eased(max(0.0, touch.share - 1))
        opacity, radius = min(1.0, touch.share * 3) * (1 - spread), 46 - 20 * down
        painter.setPen(QPen(faded("#000000", 0.25 * opacity), 6))  # so that it is seen on a light screen too
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(at, radius, radius)
        painter.setPen(QPen(faded("#FFFFFF", 0.95 * opacity), 2.5))
        if spread:
            painter.drawEllipse(at, radius + 44 * spread, radius + 44 * spread)
        painter.setBrush(faded("#FFFFFF", 0.4 * opacity))
        painter.drawEllipse(at, radius, radius)

    def _cover(self, painter: QPainter, area: QRectF, opacity: float) -> None:
        """Let the backdrop come forward."""
        painter.save()
        painter.scale(1 / self.zoom, 1 / self.zoom)
        painter.setClipRect(self._pixels(area, 0), Qt.ClipOperation.IntersectClip)
        painter.setOpacity(opacity)
        painter.drawImage(self.whole, self._backdrop)
        painter.restore()

    def _canvas_area(self) -> QRectF:
        return QRectF(0, 0, self.canvas.width, self.canvas.height)

    def _later_area(self) -> QRectF:
        return self._canvas_area().adjusted(
            0, titles.heading_area(self.canvas).bottom() - 12, 0, -titles.caption_area(self.canvas).height() + 8
        )

    def _device_area(self, name: str, device: Device) -> QRect:
        lit = devices.outline(name, device) + QMarginsF(*[devices.HALO_PX] * 4)
        return self._pixels(lit.united(_label_area(name, device)))

    def _screen_on_canvas(self, device: Device) -> QRectF:
        screen = self.screen(device.slot)
        return QRectF(*(length / self.zoom for length in (screen.x(), screen.y(), screen.width(), screen.height())))

    def _pixels(self, area: QRectF, margin: int = 3) -> QRect:
        scaled = QRectF(area.topLeft() * self.zoom, area.size() * self.zoom)
        return scaled.toAlignedRect().adjusted(-margin, -margin, margin, margin)


@lru_cache(maxsize=32)
def _rounded_region(width: int, height: int, radius: int) -> QRegion:
    path = QPainterPath()
    path.addRoundedRect(0, 0, width, height, radius, radius)
    return QRegion(path.toFillPolygon().toPolygon()) & QRegion(0, 0, width, height)


def _cause(slide: Slide, name: str) -> str:
    strand = slide.strands.get(name)
    return strand.cause if strand and strand.broken > 0.5 else ""


def _label_area(name: str, device: Device) -> QRectF:
    whole = devices.outline(name, device)
    width = max(whole.width() + 24, 190)
    top = whole.bottom() + 6 if device.is_label_below else whole.top() - LABEL_PX - 4
    return QRectF(whole.center().x() - width / 2, top, width, LABEL_PX)
