import pytest

from anchorlab.viewmodel.chat.highlight import CODE_TONES
from anchorlab.viewmodel.theme import MIN_CONTRAST, contrast, load_theme


def test_contrast_is_the_wcag_ratio():
    assert contrast("#000000", "#FFFFFF") == pytest.approx(21)
    assert contrast("#767676", "#FFFFFF") == pytest.approx(4.54, abs=0.01)


@pytest.mark.parametrize("accent", [None, "#FFFF00", "#000080", "#FFFFFF", "#000000", "#E8590C"])
@pytest.mark.parametrize("name", ["dark", "light"])
def test_every_text_can_be_read_on_its_grounds(name, accent):
    theme = load_theme(name).with_accent(accent) if accent else load_theme(name)
    surfaces = [theme.panel, theme.sunken, theme.raised]
    tints = [theme.tint(tone) for tone in theme.tones]
    pairs = [(theme.text, ground) for ground in (*surfaces, *tints, theme.bubble, theme.control, theme.control_hover)]
    pairs += [(colour, ground) for tone, colour in theme.tones.items() for ground in (*surfaces, theme.tint(tone))]
    pairs += [(theme.colour("muted"), tint) for tint in tints]
    pairs += [(theme.colour(tone), theme.code) for tone in CODE_TONES.values()]
    pairs += [(theme.on_primary, theme.primary)]
    assert [pair for pair in pairs if contrast(*pair) < MIN_CONTRAST] == []
