from itertools import combinations

import pytest
from PySide6.QtCore import QMargins, QRect

from anchorlab.ui.application.tiling import tile

FRAME = QMargins(1, 28, 1, 5)


@pytest.mark.parametrize("screen", [QRect(0, 0, 1440, 900), QRect(64, 25, 1302, 743), QRect(0, 0, 3840, 2160)])
@pytest.mark.parametrize("surfaces", [["desktop", "avatar", "web"], ["desktop", "avatar", "web", "web-2"]])
def test_windows_and_their_frames_fit_the_screen_without_overlap(screen, surfaces):
    framed = [rectangle.marginsAdded(FRAME) for rectangle in tile(screen, surfaces, FRAME).values()]
    assert len(framed) == len(surfaces) + 1
    assert all(screen.contains(rectangle) and rectangle.width() >= 300 for rectangle in framed)
    assert not any(one.intersects(other) for one, other in combinations(framed, 2))


def test_more_windows_than_fit_still_show_their_title_bars():
    tiles = tile(QRect(0, 0, 1440, 900), [f"web-{number}" for number in range(9)], FRAME)
    assert len({(rectangle.x(), rectangle.y()) for rectangle in tiles.values()}) == 10


def test_a_docked_panel_gets_its_height_on_a_small_screen():
    screen = QRect(0, 0, 1366, 768)
    tiles = tile(screen, ["desktop", "avatar", "web"], QMargins(1, 28, 1, 5), lowest_room_px=378)
    assert (tiles["lab"].height(), screen.contains(tiles["lab"]), tiles["web"].height() >= 320) == (378, True, True)
