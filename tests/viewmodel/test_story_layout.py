from itertools import combinations

import pytest

from anchorlab.viewmodel.stories.layout import BOTTOM, MOVE_MS, TOP, WIDTH, Glide, arrange

CROWD = ["web", "avatar", "desktop", *(f"{kind}-{number}" for number in (2, 3, 4) for kind in ("desktop", "web"))]


@pytest.mark.parametrize("count", range(len(CROWD) + 1))
@pytest.mark.parametrize("focus", ["all", "lab", "web", "desktop"])
def test_windows_keep_apart_and_clear_of_the_caption(count, focus):
    slots = arrange(CROWD[:count], focus)
    assert slots.keys() == {*CROWD[:count], *["lab"] * (focus == "lab")}
    areas = [(x, y, x + width, y + height) for x, y, width, height in (slot.rectangle for slot in slots.values())]
    assert all(left > 0 and right < WIDTH and top >= TOP - 1 and foot <= BOTTOM + 1 for left, top, right, foot in areas)
    assert not any(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for a, b in combinations(areas, 2))


@pytest.mark.parametrize("name", CROWD[:3])
def test_focus_enlarges(name):
    assert arrange(CROWD[:3], name)[name].scale > arrange(CROWD[:3], "all")[name].scale >= 1


def test_a_window_glides_to_its_place_at_its_final_size():
    glide, start, end = Glide(), arrange(["desktop"], "all"), arrange(["desktop", "web"], "all")
    glide.advance(start, MOVE_MS)
    half_way = glide.advance(end, MOVE_MS // 2)
    assert end["desktop"].centre_x < half_way["desktop"].centre_x < start["desktop"].centre_x
    assert (half_way["desktop"].width, half_way["web"].veil > 0) == (end["desktop"].width, True)
    assert (glide.advance(end, MOVE_MS // 2), glide.moving) == (end, False)
