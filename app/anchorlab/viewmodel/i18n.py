"""Translations. Nothing is installed globally, so one process can show several languages."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO

from anchorlab.viewmodel.theme import RESOURCES

SOURCE_LOCALE = "en"


@cache
def translations(locale: str) -> NullTranslations:
    """Every catalogue in resources/i18n/<locale>, merged."""
    if locale == SOURCE_LOCALE:
        return NullTranslations()
    # English starts faster without Babel.
    from babel.messages import Catalog, mofile, pofile

    merged = Catalog(locale=locale, fuzzy=False)
    for path in sorted((RESOURCES / "i18n" / locale).glob("*.po")):
        with path.open("rb") as file:
            for message in pofile.read_po(file, locale=locale, abort_invalid=True):
                if message.id:
                    merged[message.id] = message
    compiled = BytesIO()
    mofile.write_mo(compiled, merged)
    compiled.seek(0)
    return GNUTranslations(compiled)
