"""The map: a card for each node, the links between them, and the frames on their way."""

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QMouseEvent,
    QMoveEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractButton, QWidget

from anchorlab.protocol.values import Key
from anchorlab.ui.theme import font, paint_icon
from anchorlab.ui.widgets.basic import discard, elide, set_tooltip
from anchorlab.viewmodel.control_room.map import AnchorView, LinkView, MapView, NodeView
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted
from anchorlab.viewmodel.theme import mix
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Badge

CARD_PX = 48
_ACTIVITY_PX = 17
_GAP_PX = 8
_MARGIN_PX = 14
_LINK_REACH_PX = 12
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Card(QAbstractButton):
    """A node or an anchor: a title, and a line about its state."""

    def __init__(self, look: Look, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.view: NodeView | AnchorView | None = None
        self.footnote = ""
        self._look, self._is_selected = look, False
        self._fonts = font(look, 13, bold=True), font(look, 12)
        self.setObjectName(name)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.show()

    def draw(self, view: NodeView | AnchorView, is_selected: bool) -> None:
        if (view, is_selected) != (self.view, self._is_selected):
            self.view, self._is_selected = view, is_selected
            faults = view.link.label if isinstance(view, NodeView) and view.link else ""
            activity = view.activity.text if isinstance(view, AnchorView) and view.activity else ""
            self.setAccessibleName(one_line(f"{view.title}: {dotted(view.line, activity)}"))
            set_tooltip(self, self.accessibleName() + (f" ({faults})" if faults else ""))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        view, tokens = self.view, self._look.tokens
        if view is None:
            return
        colour, is_anchor = tokens.colour(view.tone), isinstance(view, AnchorView)
        border = colour if view.tone == "fault" else tokens.line
        if is_anchor:
            border = colour if self._is_selected else mix(tokens.raised, colour, 0.35)
        elif self._is_selected and view.tone != "fault":
            border = tokens.colour("muted")
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(tokens.text if self.hasFocus() else border), 1.6 if self._is_selected else 1))
            painter.setBrush(QColor(tokens.tint(view.tone) if is_anchor else tokens.raised))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 9, 9)
            top, width = 4 if is_anchor else 6, self.width()
            paint_icon(painter, "anchor" if isinstance(view, AnchorView) else view.icon, colour, 8, top + 2, 14)
            painter.setFont(self._fonts[0])
            painter.setPen(QColor(colour if is_anchor else tokens.text))
            title = elide(painter.fontMetrics(), one_line(view.title), width - 32)
            painter.drawText(QRect(26, top, width, 18), _LEFT, title)
            painter.setFont(self._fonts[1])
            painter.setPen(QColor(tokens.colour("muted")))
            painter.drawText(QRect(11, top + 18, width, 17), _LEFT, elide(painter.fontMetrics(), view.line, width - 17))
            painter.drawText(QRect(11, self.height() - 24, width, 17), _LEFT, self.footnote)
            if isinstance(view, AnchorView) and view.activity:
                self._paint_activity(painter, view.activity, top + 35)

    def _paint_activity(self, painter: QPainter, activity: Badge, top: int) -> None:
        colour, room_px = self._look.tokens.colour(activity.tone), self.width() - 32
        paint_icon(painter, activity.icon, colour, 10, top + 2, 12)
        painter.setPen(QColor(colour))
        painter.drawText(QRect(26, top, room_px, 17), _LEFT, elide(painter.fontMetrics(), activity.text, room_px))


class MapCanvas(QWidget):
    node_chosen = Signal(str)
    anchor_chosen = Signal(object)
    menu_asked = Signal(str, QPoint)

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look, self._font = look, font(look, 11)
        self._view: MapView | None = None
        self._nodes: dict[str, Card] = {}
        self._anchors: dict[Key, Card] = {}
        self._links: dict[str, LinkView] = {}
        self._paths: dict[str, QPainterPath] = {}  # each runs from the runtime
        self._flights: dict[str, list[tuple[float, bool]]] = {}
        self._arranged: object = None

    @property
    def links_in_sight(self) -> list[str]:
        sight = self.visibleRegion().boundingRect() if self.isVisible() else self.rect()
        near = sight.adjusted(0, -2 * CARD_PX, 0, 2 * CARD_PX)
        return [name for name in self._paths if self._nodes[name].geometry().intersects(near)]

    def moveEvent(self, event: QMoveEvent) -> None:
        self.update()  # scrolling brings other links into sight

    def draw(self, view: MapView, node: str, conversation: Key | None) -> None:
        self._view = view
        nodes = {other.name: other for other in (*view.surfaces, view.runtime, view.realm)}
        anchors = {anchor.key: anchor for anchor in view.anchors}
        for name in self._nodes.keys() - nodes.keys():
            discard(self._nodes.pop(name))
        for key in self._anchors.keys() - anchors.keys():
            discard(self._anchors.pop(key))
        for name, other in nodes.items():
            if name not in self._nodes:
                self._nodes[name] = Card(self._look, f"node-{name}", self)
                self._nodes[name].clicked.connect(lambda _checked=False, name=name: self.node_chosen.emit(name))
            self._nodes[name].draw(other, name == node)
        for key, anchor in anchors.items():
            if key not in self._anchors:
                self._anchors[key] = Card(self._look, f"anchor-{key[0]}-{key[1]}", self)
                self._anchors[key].clicked.connect(lambda _checked=False, key=key: self.anchor_chosen.emit(key))
            self._anchors[key].draw(anchor, key == conversation)
        links = {name: other.link for name, other in nodes.items() if other.link}
        if links != self._links:
            self._links = links
            self.update()
        self._arrange()

    def draw_flights(self, flights: dict[str, list[tuple[float, bool]]]) -> None:
        for name, path in self._paths.items():
            if flights.get(name) != self._flights.get(name):
                self.update(path.controlPointRect().toAlignedRect().adjusted(0, -5, 0, 5))
        self._flights = flights

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if name := self._link_at(event.position()):
            self.node_chosen.emit(name)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        under = (name for name, card in self._nodes.items() if card.geometry().contains(event.pos()))
        if name := next(under, "") or self._link_at(QPointF(event.pos())):
            self.menu_asked.emit(name, event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for name in self.links_in_sight:
                self._paint_link(painter, self._paths[name], self._links[name], self._flights.get(name, []))

    def _paint_link(
        self, painter: QPainter, path: QPainterPath, link: LinkView, flights: list[tuple[float, bool]]
    ) -> None:
        tokens = self._look.tokens
        colour = tokens.colour(link.tone)
        pen = QPen(QColor(colour), 1.8, Qt.PenStyle.SolidLine if link.is_up else Qt.PenStyle.DotLine)
        painter.strokePath(path, pen)
        for share, is_event in flights:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(tokens.text if is_event else tokens.colour("pending")))
            radius_px = 2.6 if is_event else 3.6
            painter.drawEllipse(path.pointAtPercent(share), radius_px, radius_px)
        if not link.icon:
            return
        middle = path.pointAtPercent(0.5)
        painter.setPen(QPen(QColor(colour), 1.2))
        painter.setBrush(QColor(tokens.tint(link.tone)))
        painter.drawEllipse(middle, 10, 10)
        paint_icon(painter, link.icon, colour, middle.x() - 6, middle.y() - 6, 12)
        if link.tone != "fault":  # a node's own line tells of a link that is blocked
            painter.setFont(self._font)
            metrics, room_px = painter.fontMetrics(), int(path.controlPointRect().width()) - 2
            fits = metrics.horizontalAdvance(link.label) <= room_px
            for words, shift_px in zip([link.label] if fits else link.label.split(" ", 1), (-19, 19), strict=False):
                line = elide(metrics, words, room_px)
                area = metrics.boundingRect(line).adjusted(-1, 0, 2, 0)
                area.moveCenter(middle.toPoint() + QPoint(0, shift_px))
                painter.fillRect(area, QColor(tokens.panel))
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, line)

    def _link_at(self, point: QPointF) -> str:
        def distance(name: str) -> float:
            return min((self._paths[name].pointAtPercent(step / 20) - point).manhattanLength() for step in range(21))

        nearest = min(self._paths, key=distance, default="")
        return nearest if nearest and distance(nearest) <= _LINK_REACH_PX else ""

    def _arrange(self) -> None:
        view, shape = self._view, (self.size(), tuple(self._nodes), tuple(self._anchors))
        if view is None:
            return
        rows_px = [CARD_PX - 2 + (_ACTIVITY_PX if anchor.activity else 0) for anchor in view.anchors]
        if (shape, view.more, rows_px) == self._arranged:
            return
        self._arranged, count = (shape, view.more, rows_px), len(view.surfaces)
        hub_px = CARD_PX + sum(rows_px) + (4 if view.anchors else 0) + (20 if view.more else 0)
        self.setMinimumHeight(max(count * (CARD_PX + _GAP_PX), hub_px + _GAP_PX))
        width = self.width() - 2 * _MARGIN_PX
        # With many surfaces the map scrolls, and the runtime stays near the top.
        middle = (min(self.height(), max(hub_px + _GAP_PX, 230) if count > 6 else self.height()) - _GAP_PX) // 2
        surface_px, realm_px = max(104, int(width * 0.235)), max(84, int(width * 0.17))
        hub_width = int((width - surface_px - realm_px) * 0.59)
        hub_left = _MARGIN_PX + surface_px + int((width - surface_px - realm_px - hub_width) * 0.55)
        hub = QRect(hub_left, middle - hub_px // 2, hub_width, hub_px)
        realm = QRect(_MARGIN_PX + width - realm_px, middle - CARD_PX // 2, realm_px, CARD_PX)
        self._nodes["runtime"].setGeometry(hub)
        self._nodes["runtime"].footnote = view.more
        self._nodes["realm"].setGeometry(realm)
        for index, anchor in enumerate(view.anchors):
            top = hub.top() + CARD_PX - 2 + sum(rows_px[:index])
            self._anchors[anchor.key].setGeometry(hub.left() + 6, top, hub.width() - 12, rows_px[index] - 2)
            self._anchors[anchor.key].raise_()
        self._paths = {"realm": _curve(QPointF(hub.right(), middle), QPointF(realm.left() + 1, middle))}
        pitch = min(CARD_PX + 34, (self.height() - _GAP_PX - CARD_PX) // max(1, count - 1))
        first = middle - (count - 1) * pitch // 2 if count <= 6 else CARD_PX // 2
        for index, surface in enumerate(view.surfaces):
            card = QRect(_MARGIN_PX, first + index * pitch - CARD_PX // 2, surface_px, CARD_PX)
            self._nodes[surface.name].setGeometry(card)
            port = middle + (index - (count - 1) / 2) * min(14, (hub_px - 24) / count)
            ends = QPointF(hub.left() + 1, port), QPointF(card.right(), card.top() + CARD_PX / 2)
            self._paths[surface.name] = _curve(*ends)
        self.update()


def _curve(start: QPointF, end: QPointF) -> QPainterPath:
    path, across = QPainterPath(start), (start.x() + end.x()) / 2
    path.cubicTo(QPointF(across, start.y()), QPointF(across, end.y()), end)
    return path
