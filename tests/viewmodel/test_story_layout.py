from itertools import combinations

import pytest

from anchorlab.viewmodel.stories.layout import ASPECTS, MOVE_MS, Glide, arrange, outline_of

CROWD = ["web", "avatar", "desktop", *(f"{kind}-{number}" for number in (2, 3, 4) for kind in ("desktop", "web"))]


@pytest.mark.parametrize("aspect", ASPECTS)
@pytest.mark.parametrize("focus", ["all", "lab", "web", "desktop"])
def test_devices_keep_apart_and_clear_of_the_caption(aspect, focus):
    canvas = ASPECTS[aspect]
    for count in range(len(CROWD) + 1):
        slots = arrange(CROWD[:count], focus, canvas)
        assert slots.keys() == {*CROWD[:count], *(["lab"] if focus == "lab" else [])}
        areas = [outline_of(name, slot) for name, slot in slots.items()]
        assert all(0 < a[0] < a[2] < canvas.width and 100 < a[1] < a[3] <= canvas.caption_top for a in areas)
        assert not any(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for a, b in combinations(areas, 2))


@pytest.mark.parametrize("name", CROWD[:3])
def test_focus_enlarges(name):
    assert arrange(CROWD[:3], name)[name].scale > arrange(CROWD[:3], "all")[name].scale >= 1


@pytest.mark.parametrize("name", CROWD[:3])
def test_on_a_390_px_phone_the_text_of_the_device_in_focus_is_legible(name):
    canvas = ASPECTS["9:16"]
    assert 14 * arrange(CROWD[:3], name, canvas)[name].scale * 390 / canvas.width > 9.8


def test_a_device_glides_to_its_place_while_another_arrives():
    glide, start, end = Glide(), arrange(["desktop"], "all"), arrange(["desktop", "web"], "all")
    glide.advance(start, MOVE_MS)
    half_way = glide.advance(end, MOVE_MS // 2)
    assert end["desktop"].centre_x < half_way["desktop"].centre_x < start["desktop"].centre_x
    assert (half_way["desktop"].presence, half_way["web"].presence) == (1, 0.5)
    assert (glide.advance(end, MOVE_MS // 2), glide.moving) == (end, False)
