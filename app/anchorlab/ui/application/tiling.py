"""Where the windows go: the surfaces side by side, and the control room under them."""

from collections.abc import Sequence

from PySide6.QtCore import QMargins, QRect, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from anchorlab.sim.surface_kinds import SURFACE_KINDS, kind_of
from anchorlab.ui.surfaces.window import SurfaceWindow
from anchorlab.ui.surfaces.windows import SurfaceWindows
from anchorlab.viewmodel.control_room.map import in_surface_order

_LARGEST = QRect(0, 0, 1800, 1120)
_ROOM_SHARE = 0.43
_NARROWEST_PX = 300
_CASCADE_PX = 28
_USUAL_FRAME = QMargins(1, 28, 1, 5)  # a window's real frame is known only once it is on screen


def tile(screen: QRect, surfaces: Sequence[str], frame: QMargins, lowest_room_px: int = 300) -> dict[str, QRect]:
    """Each window's rectangle inside its frame, by name; the control room is `lab`."""
    area = QRect(screen.topLeft(), screen.size().boundedTo(_LARGEST.size()))
    area.moveCenter(screen.center())
    height = area.height() - max(lowest_room_px + frame.top() + frame.bottom(), int(area.height() * _ROOM_SHARE))
    tiles = {"lab": area.adjusted(0, height, 0, 0)}
    fitting = surfaces[: max(1, area.width() // _NARROWEST_PX)]
    # Each has the narrowest width, and shares what is left by how much more it would like.
    wishes = [kind_of(name).size[0] - _NARROWEST_PX for name in fitting]
    spare, left = area.width() - _NARROWEST_PX * len(fitting), area.left()
    for name, wish in zip(fitting, wishes, strict=True):
        tiles[name] = QRect(left, area.top(), _NARROWEST_PX + spare * wish // sum(wishes), height)
        left += tiles[name].width()
    for index, name in enumerate(surfaces[len(fitting) :]):
        step_px = _CASCADE_PX * (index // len(fitting) % 4 + 1)
        tiles[name] = tiles[fitting[index % len(fitting)]].adjusted(0, step_px, 0, 0)
    return {name: rectangle.marginsRemoved(frame) for name, rectangle in tiles.items()}


class Tiler:
    def __init__(self, room: QWidget) -> None:
        self._room = room
        room.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._slots, self._frame = list(SURFACE_KINDS), _USUAL_FRAME

    def place(self, window: SurfaceWindow) -> None:
        """Put a new window in its place.

        A window that replaces another stays where a person may have moved that one.
        """
        if not window.property("replaces"):
            window.setGeometry(self._tiles([*self._slots, window.name])[window.name])
            # The keyboard stays with the chat as the others open beside it.
            window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, window.name != "desktop")
        window.show()

    def follow(self, surface_windows: SurfaceWindows, *, always: bool = False) -> None:
        """Tile the windows again when the set of surfaces changes.

        The three usual places stay reserved, so that nothing moves until a fourth surface comes or goes.
        """
        slots = in_surface_order({*SURFACE_KINDS, *surface_windows.windows})
        if always or slots != self._slots:
            self._slots, tiles = slots, self._tiles(slots)
            for name, window in surface_windows.windows.items():
                if window.isWindow():
                    window.setGeometry(tiles[name])
            if always:
                self._room.setGeometry(tiles["lab"])

    def _tiles(self, names: list[str]) -> dict[str, QRect]:
        frames = (window.frameMargins() for window in QGuiApplication.topLevelWindows() if window.isExposed())
        self._frame = next((frame for frame in frames if frame.top()), self._frame)
        screen = self._room.screen().availableGeometry()
        return tile(screen, in_surface_order(set(names)), self._frame, self._room.minimumHeight())
