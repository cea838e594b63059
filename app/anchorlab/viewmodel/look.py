"""How windows are dressed. A look never changes what happens in the world."""

from dataclasses import dataclass
from functools import cached_property

from anchorlab.agents.profile import Brand
from anchorlab.viewmodel.i18n import translations
from anchorlab.viewmodel.theme import Theme, load_theme


@dataclass(frozen=True)
class Look:
    theme: str = "dark"
    locale: str = "en"
    brand: Brand | None = None
    audience: bool = False
    """Hide the technical labels."""
    audible: bool = False
    """A person is there to listen, so the avatar may use its voice."""
    devices: tuple[tuple[str, str], ...] = ()
    """Surfaces, each with the name that a story gives it."""

    def device_name(self, surface: str) -> str:
        """Empty if the story gives it none."""
        return dict(self.devices).get(surface, "")

    @cached_property
    def tokens(self) -> Theme:
        theme = load_theme(self.theme)
        return theme.with_accent(self.brand.accent) if self.brand and self.brand.accent else theme

    def gettext(self, message: str) -> str:
        return translations(self.locale).gettext(message)

    def ngettext(self, singular: str, plural: str, count: int) -> str:
        return translations(self.locale).ngettext(singular, plural, count)

    def css_variables(self) -> str:
        """The tokens as declarations for a `:root` rule."""
        return "".join(f"--{name}:{colour};" for name, colour in self.tokens.variables().items())
