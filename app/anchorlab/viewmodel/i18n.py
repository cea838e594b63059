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
    import polib  # English starts faster without it

    merged = polib.POFile()
    for path in sorted((RESOURCES / "i18n" / locale).glob("*.po")):
        catalogue = polib.pofile(path)
        merged.metadata |= catalogue.metadata
        merged.extend(catalogue)
    return GNUTranslations(BytesIO(merged.to_binary()))
