from collections import defaultdict
from pathlib import Path
from string import Formatter

import pytest
from babel.messages import extract, pofile

import anchorlab
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.theme import RESOURCES


@pytest.fixture(scope="module")
def used():
    """Each message in the source, by its English singular, with a file that uses it."""
    found = extract.extract_from_dir(Path(anchorlab.__file__).parent)
    return {message if isinstance(message, str) else message[0]: path for path, _line, message, *_rest in found}


@pytest.fixture(scope="module")
def chinese():
    """Each message's translations, with the catalogue that each is in."""
    translated = defaultdict(dict)
    for path in (RESOURCES / "i18n" / "zh").glob("*.po"):
        with path.open("rb") as file:
            for message in filter(lambda message: message.id, pofile.read_po(file, locale="zh")):
                english, text = (
                    (message.id[0], message.string[0]) if message.pluralizable else (message.id, message.string)
                )
                translated[english][text] = path.name
    return dict(translated)


def fields(text):
    return {name for _text, name, _format, _conversion in Formatter().parse(text) if name is not None}


def test_every_message_is_translated(used, chinese):
    assert [f"{path}: {message}" for message, path in used.items() if not any(chinese.get(message, ()))] == []


def test_no_translation_is_left_over(used, chinese):
    assert [f"{[*texts.values()]}: {message}" for message, texts in chinese.items() if message not in used] == []


def test_translations_keep_their_fields(chinese):
    assert [text for message, texts in chinese.items() for text in texts if fields(text) != fields(message)] == []


def test_no_message_is_translated_in_two_ways(chinese):
    assert {message: texts for message, texts in chinese.items() if len(texts) > 1} == {}


def test_two_languages_can_be_used_side_by_side():
    english, chinese = Look(), Look(locale="zh")
    assert (english.gettext("Send"), chinese.gettext("Send")) == ("Send", "发送")
    assert chinese.ngettext("Replayed {count} event", "Replayed {count} events", 3) == "已补发 {count} 个事件"
