"""English words that remember how they were made, so that a window can translate them later."""

from collections.abc import Callable, Mapping


class Phrase(str):
    template: str = ""
    values: Mapping[str, str] = {}

    def fill(self, **values: object) -> "Phrase":
        """Fill in the values as `format` does, and remember them. A value that is a phrase is translated too."""
        filled = Phrase(self.format(**values))
        filled.template = str(self)
        filled.values = {name: value if isinstance(value, str) else str(value) for name, value in values.items()}
        return filled


_ = Phrase  # the name under which words are collected for the catalogues


def translated(text: str, gettext: Callable[[str], str]) -> str:
    if not isinstance(text, Phrase):
        return text
    values = {name: translated(value, gettext) for name, value in text.values.items()}
    return gettext(text.template or str(text)).format(**values)
