"""Renders Markdown as blocks of safe HTML, whole or as it streams."""

import re
from functools import lru_cache
from html import escape
from itertools import pairwise
from typing import NamedTuple

from markdown_it.token import Token

from anchorlab.viewmodel.chat.markdown_chunks import BLOCK_PHRASES, phrases, with_short_tables
from anchorlab.viewmodel.chat.markdown_dialect import FORMULA, PARSER, code_of

_BARE_MARKS = re.compile(r"(?:^|(?<=\n))(?:[-+*_=#>|:`~ \t]+|[ \t]*\d{1,9}[.)]?[ \t]*)\Z")
_INLINE_MARK = re.compile(FORMULA + r"|\\.|`+|\*{1,3}|~~|(?<!\w)_{1,2}|_{1,2}(?!\w)")
_OPEN_LINK = re.compile(r"(?<![\w!\]\\])\[([^\[\]\n]{0,200})(?:\](?:\([^)\s]*)?)?\Z")
_STEADIED_CHARACTERS = 2_000
_LISTS = ("bullet_list_open", "ordered_list_open")


class _OpenList(NamedTuple):
    """The list that a unit continues."""

    marker: str
    number: int


class _Unit(NamedTuple):
    """A top-level block or one item of a top-level list. Parsing can start again at any unit's first line."""

    line: int
    continues: _OpenList | None
    blocks: tuple[str, ...]


@lru_cache(maxsize=512)
def _inline_html(phrase: str, in_table: bool = False) -> str:
    return str(PARSER.renderInline(phrase, {"in_table": in_table}))


def _html(tokens: list[Token]) -> str:
    for before, token in pairwise(tokens):
        if token.type == "inline":
            html = "".join(_inline_html(phrase, before.tag in ("th", "td")) for phrase in phrases(token.content))
            token.children = [Token("html_inline", "", 0, content=html)]
    return str(PARSER.renderer.render(tokens, PARSER.options, {})).strip()


def _blocks(tokens: list[Token]) -> list[str]:
    if tokens[0].tag == "code":
        return code_of(tokens[0])
    if tokens[0].tag != "p":
        return [_html(tokens)]
    # Qt lays a paragraph out whole for each token, so a very long one goes on in a new block, on a new line.
    parts = [_inline_html(phrase) for phrase in phrases(tokens[1].content)]
    runs = ("".join(parts[at : at + BLOCK_PHRASES]) for at in range(0, len(parts), BLOCK_PHRASES))
    bodies = (run.removesuffix("<br>\n") for run in runs)
    return [('<p class="continued">' if at else "<p>") + body + "</p>" for at, body in enumerate(bodies)]


def _split(tokens: list[Token], level: int) -> list[list[Token]]:
    starts = [at for at, token in enumerate(tokens) if token.level == level and token.nesting >= 0]
    return [tokens[start:end] for start, end in zip(starts, [*starts[1:], len(tokens)], strict=False)]


def _items(tokens: list[Token], continues: _OpenList | None) -> list[_Unit]:
    head, units = tokens[0], []
    if continues and continues.marker != head.markup:
        continues = None
    number = continues.number if continues else int(head.attrs.get("start", 1))
    for item in _split(tokens[1:-1], 1):
        # Whether a list is loose is known only at its end, so each item is laid out by itself.
        for at, token in enumerate(item):
            if token.level == 2 and token.tag == "p":
                token.hidden = at <= 3
        attributes = (f' start="{number}"' if head.tag == "ol" else "") + (' class="continued"' if continues else "")
        units.append(_Unit(_line(item), continues, (f"<{head.tag}{attributes}>{_html(item)}</{head.tag}>",)))
        number += 1
        continues = _OpenList(head.markup, number)
    return units


def _line(tokens: list[Token]) -> int:
    assert tokens[0].map is not None
    return tokens[0].map[0]


def _close_marks(text: str) -> str:
    """Text as it will most likely read once its emphasis, code span or link is complete."""
    start = max(text.rfind("\n") + 1, len(text) - _STEADIED_CHARACTERS)
    head, line = text[:start], text[start:]
    opened: list[str] = []
    for found in _INLINE_MARK.finditer(line):
        mark = found[0]
        if mark[0] in "\\$":  # an escape or a formula
            continue
        if opened and opened[-1] == mark:
            opened.pop()
        elif found.end() == len(line):
            line = line[: found.start()]
        elif opened and opened[-1][0] == "`":
            continue
        elif mark[0] == "`" or _opens(line, found):
            opened.append(mark)
    if not opened or opened[-1][0] != "`":
        line = _OPEN_LINK.sub(r"\1", line)
    return head + line.rstrip() + "".join(reversed(opened))


def _opens(line: str, mark: re.Match[str]) -> bool:
    before = line[mark.start() - 1 : mark.start()]
    return not line[mark.end()].isspace() and not (before.isascii() and before.isalnum())  # not 2 * 3, nor 2*3


def _block_tokens(source: str) -> list[Token]:
    tokens: list[Token] = []
    PARSER.block.parse(source, PARSER, {}, tokens)
    return tokens


def _steady(tokens: list[Token], source: str) -> None:
    """Show a construct that has half arrived as what it is about to be."""
    if len(tokens) >= 3 and tokens[-1].type == "paragraph_close" and re.fullmatch(r"\|.*", tokens[-2].content):
        header = tokens[-2].content.rstrip("| ")
        table = _block_tokens(header + "\n" + "|-" * len(re.findall(r"(?<!\\)\|", header)))
        if table and table[0].type == "table_open":
            table[0].map = tokens[-3].map
            tokens[-3:] = table
    last = next((token for token in reversed(tokens) if token.content), None)
    if last and last.type == "inline" and last.content.rpartition("\n")[2] in source.rpartition("\n")[2]:
        last.content = _close_marks(last.content)


@lru_cache(maxsize=4)  # every surface of a conversation asks for the same text
def _units(source: str, continues: _OpenList | None, provisional: bool) -> list[_Unit]:
    if provisional:
        last_line = source.rfind("\n") + 1
        source = source[:last_line] if _BARE_MARKS.match(source, last_line) else source
    tokens = _block_tokens(source)
    if provisional:
        _steady(tokens, source)
    units = []
    for block in _split(tokens, 0):
        if block[0].type in _LISTS:
            units += _items(block, continues)
        else:
            units.append(_Unit(_line(block), None, tuple(_blocks(block))))
        continues = None
    return units


def _normalised(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")


def render(text: str, *, provisional: bool = False) -> tuple[str, ...]:
    """The text's blocks of HTML. Text that Markdown would make nothing of is shown as typed."""
    blocks = tuple(
        block for unit in _units(with_short_tables(_normalised(text)), None, provisional) for block in unit.blocks
    )
    return blocks if blocks or provisional else render_plain(text)


def render_plain(text: str) -> tuple[str, ...]:
    return ('<p class="plain">' + escape(_normalised(text).strip("\n")).replace("\n", "<br>") + "</p>",)


def render_lines(text: str) -> tuple[str, ...]:
    """Plain text that streams, such as reasoning: a block for each paragraph."""
    return tuple(render_plain(part)[0] for part in text.split("\n\n") if part.strip())


class MarkdownStream:
    """Gives what `render(text, provisional=True)` gives, parsing only the units that more text could still change."""

    def __init__(self) -> None:
        self._restart()

    def _restart(self) -> None:
        self._settled_text = ""
        self._settled: tuple[str, ...] = ()
        self._continues: _OpenList | None = None

    def render(self, text: str) -> tuple[str, ...]:
        text = with_short_tables(_normalised(text))
        if not text.startswith(self._settled_text):
            self._restart()
        source = text[len(self._settled_text) :]
        units = _units(source, self._continues, True)
        blocks = self._settled + tuple(block for unit in units for block in unit.blocks)
        # It takes two whole lines to be sure that a unit starts: a table is known by its second.
        whole_lines = source.count("\n")
        sure = [at for at, unit in enumerate(units) if unit.line + 2 <= whole_lines]
        if sure and sure[-1]:
            first_open = units[sure[-1]]
            self._settled += tuple(block for unit in units[: sure[-1]] for block in unit.blocks)
            self._settled_text = text[: len(text) - len(source.split("\n", first_open.line)[-1])]
            self._continues = first_open.continues
        return blocks
