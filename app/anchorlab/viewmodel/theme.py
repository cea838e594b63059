"""Design tokens: the one source of colours, fonts and icons for the Qt style and the page's CSS."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import msgspec

RESOURCES = Path(str(files("anchorlab.resources")))
FONTS = RESOURCES / "fonts"
APPLICATION_ICON = RESOURCES / "themes" / "anchorlab.svg"
DESKTOP_ENTRY = "anchorlab"
TEXT_FAMILIES = ("Inter", "WenQuanYi Micro Hei", "Noto Sans Arabic", "Noto Sans Hebrew")
CODE_FAMILIES = ("JetBrains Mono", "WenQuanYi Micro Hei")
EMOJI_FAMILY = "Noto Color Emoji"
MIN_CONTRAST = 4.5
ANCHOR_COLOURS = 6
TINT_SHARE = 0.12


def _channels(colour: str) -> list[int]:
    return [int(colour[at : at + 2], 16) for at in (1, 3, 5)]


def mix(base: str, over: str, share: float) -> str:
    """`base` with that share of `over` in it. Both are #RRGGBB."""
    pairs = zip(_channels(base), _channels(over), strict=True)
    return "#" + "".join(f"{round(low + (high - low) * share):02X}" for low, high in pairs)


def _luminance(colour: str) -> float:
    shares = [channel / 255 for channel in _channels(colour)]
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def contrast(one: str, other: str) -> float:
    """The WCAG contrast ratio."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def ink_on(ground: str) -> str:
    return max("#000000", "#FFFFFF", key=lambda ink: contrast(ink, ground))


class Theme(msgspec.Struct, frozen=True):
    backdrop: str
    sunken: str
    panel: str
    raised: str
    line: str
    control: str
    control_hover: str
    bubble: str
    code: str
    primary: str
    on_primary: str
    text: str
    tones: dict[str, str]
    """Colours with a meaning: muted, accent, pending, ok, fault, anchor-0 to anchor-5."""

    def colour(self, tone: str) -> str:
        return self.text if tone == "text" else self.tones[tone]

    def tint(self, tone: str) -> str:
        """The background that goes behind text of that tone."""
        return mix(self.panel, self.colour(tone), TINT_SHARE)

    def legible(self, colour: str) -> str:
        """The colour, made lighter or darker only as far as reading it takes."""
        extreme = "#FFFFFF" if _luminance(self.text) > _luminance(self.panel) else "#000000"
        for step in range(20):
            moved = mix(colour, extreme, step / 20)
            grounds = (self.raised, mix(self.panel, moved, TINT_SHARE))
            if all(contrast(moved, ground) >= MIN_CONTRAST for ground in grounds):
                return moved
        return self.text

    def with_accent(self, accent: str) -> "Theme":
        """A brand's accent also colours the user's bubbles and the first anchor."""
        legible = self.legible(accent)
        tones = self.tones | {"accent": legible, "anchor-0": legible}
        return msgspec.structs.replace(
            self, tones=tones, bubble=mix(self.panel, accent, 0.26), primary=accent, on_primary=ink_on(accent)
        )

    def variables(self) -> dict[str, str]:
        """Every token by its CSS name, without the leading dashes."""
        plain = {name.replace("_", "-"): getattr(self, name) for name in self.__struct_fields__ if name != "tones"}
        return plain | self.tones | {f"{tone}-tint": self.tint(tone) for tone in self.tones}


@cache
def load_theme(name: str) -> Theme:
    return msgspec.json.decode((RESOURCES / "themes" / f"{name}.json").read_bytes(), type=Theme)


def adaptive_css() -> str:
    """Return the tokens as CSS variables that follow the reader's light or dark setting."""
    light, dark = load_theme("light").variables(), load_theme("dark").variables()
    pairs = "".join(f"--{name}: light-dark({light[name]}, {dark[name]});" for name in light)
    return f":root {{color-scheme: light dark; {pairs}}}"


def anchor_tone(ordinal: int) -> str:
    """An anchor's one colour. Anchors that were opened one after another always differ."""
    return f"anchor-{ordinal % ANCHOR_COLOURS}"


class _Icon(msgspec.Struct, frozen=True):
    stroke: str = ""
    fill: str = ""


@cache
def icons() -> dict[str, _Icon]:
    return msgspec.json.decode((RESOURCES / "themes" / "icons.json").read_bytes(), type=dict[str, _Icon])


def icon_svg(name: str, colour: str = "currentColor") -> str:
    icon = icons()[name]
    pen = f'fill="none" stroke="{colour}" stroke-width="2.2" stroke-linecap="round" stroke-linejoin="round"'
    outline = f'<path d="{icon.stroke}" {pen}/>' if icon.stroke else ""
    solid = f'<path d="{icon.fill}" fill="{colour}"/>' if icon.fill else ""
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">{outline}{solid}</svg>'
