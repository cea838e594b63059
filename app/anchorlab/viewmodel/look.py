"""The theme, language and brand that windows are drawn in. A look never changes what happens in the world."""

from dataclasses import dataclass
from functools import cached_property

from anchorlab.agents.profile import Brand
from anchorlab.viewmodel.i18n import translations
from anchorlab.viewmodel.theme import Theme, load_theme, mix

NIGHT = "#10142B"


@dataclass(frozen=True)
class Look:
    theme: str = "dark"
    locale: str = "en"
    brand: Brand | None = None
    audience: bool = False
    """Speak as a finished product does, with none of the lab's technical labels."""
    audible: bool = False
    """A person is there to listen, so the avatar may use its voice."""
    devices: tuple[tuple[str, str], ...] = ()
    """Surfaces, each with the name that a story gives it."""
    time_shift_ms: int = 0
    """Added to every time before it is worded, for a device in another zone."""

    def device_name(self, surface: str) -> str:
        """Return the story's name for a device, or an empty text."""
        return dict(self.devices).get(surface, "")

    @cached_property
    def tokens(self) -> Theme:
        theme = load_theme(self.theme)
        return theme.with_accent(self.brand.accent) if self.brand and self.brand.accent else theme

    @cached_property
    def wallpaper(self) -> tuple[str, str, str]:
        """The lock screen's colours from top to bottom: a dusk sky, or the brand's own."""
        if not (self.brand and self.brand.accent):
            return "#37307C", "#9A5384", "#E0936F"
        accent = self.brand.accent
        return mix(NIGHT, accent, 0.15), mix(NIGHT, accent, 0.42), mix(NIGHT, accent, 0.8)

    def gettext(self, message: str) -> str:
        return translations(self.locale).gettext(message)

    def ngettext(self, singular: str, plural: str, count: int) -> str:
        return translations(self.locale).ngettext(singular, plural, count)

    def css_variables(self) -> str:
        """The tokens as declarations for a `:root` rule."""
        return "".join(f"--{name}:{colour};" for name, colour in self.tokens.variables().items())
