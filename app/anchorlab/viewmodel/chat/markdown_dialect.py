"""The Markdown that replies are written in, as a parser that gives safe HTML.

It is CommonMark with tables, task lists, bare addresses and formulas. Raw HTML and images stay text, and only web and
mail links are links.
"""

import re
from collections.abc import Sequence
from html import escape

from markdown_it import MarkdownIt, rules_block
from markdown_it.common.utils import unescapeAll
from markdown_it.parser_inline import ParserInline
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline.state_inline import Scanned, StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType

from anchorlab.protocol.values import HAN
from anchorlab.viewmodel.chat.highlight import code_blocks

TABLE_COLUMNS = 32  # a wider one stays text: no window could show it
FORMULA = (
    r"\\\((?P<round>(?:[^\\]|\\[^()]){1,1000}+)\\\)"
    r"|\\\[(?=(?:[^\\]|\\[^][]){0,1000}?(?:\\[a-zA-Z]|[=+^_\n]))(?P<square>(?:[^\\]|\\[^][]){1,1000}+)\\\]"  # not \[1\]
    r"|\$\$(?P<double>[^$]{1,1000})\$\$"
    r"|(?<![0-9A-Za-z$])\$(?P<single>[^\s$][^$\n`]{0,300})(?<![\s\\*(（])\$(?![0-9A-Za-z${])"  # not $5 and $10
)
_FORMULA = re.compile(FORMULA)
_FORMULA_OPENING = re.compile(r"(\$\$|\\\[)(?=\s*$|\\[a-zA-Z])")
_FORMULA_LINES = 30
_OPERATOR = re.compile(r"(?<=[\d)])\*(?=[\d(])|(?<=\d)\*\*(?=\d)")
_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_CJK_RANGES = f"{HAN}\u1100-\u11ff\u3000-\u303f\uac00-\ud7af\uff00-\uffef"
_UNSPACED = re.compile(f"[{_CJK_RANGES}\u0e00-\u0eff]")  # with Thai and Lao
# The linkify plugins need a space on both sides of an address, which Chinese does not have.
_WEB_ADDRESS = rf"(?:https?://|www\.)(?=\w)(?:[^\s<>()[\]\"`*“”…{_CJK_RANGES}]|\([\w,.-]*\))+(?<![.,:;!?_~'’\\])"
_MAIL_ADDRESS = r"[0-9A-Za-z](?:[-+._0-9A-Za-z]|\\_){0,63}+@(?:[-0-9A-Za-z]{1,63}+\.){1,8}[A-Za-z]{2,24}"
_ADDRESS = re.compile(rf"(?<![-+./0-9A-Za-z])(?:(?P<web>{_WEB_ADDRESS})|{_MAIL_ADDRESS})")
_PADDED_CELLS = 100  # how many more cells a table's short rows may leave out than they give


def code_of(token: Token) -> list[str]:
    return code_blocks(token.content, next(iter(token.info.lower().split()), ""))


def cells_in(line: str) -> int:
    return line.strip().strip("|").count("|") + 1


class _Renderer(RendererHTML):
    def image(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        return escape(f"![{tokens[index].content}]({tokens[index].attrs['src']})")

    def fence(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        return "".join(code_of(tokens[index]))

    def th_open(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        # The page's content security policy allows no style attribute.
        side = str(tokens[index].attrs.get("style", "left")).removeprefix("text-align:")
        return f'<{tokens[index].tag} align="{side}">'

    def list_item_open(self, tokens: Sequence[Token], index: int, *_: object) -> str:
        checked = tokens[index].meta.get("checked")
        return "<li>" if checked is None else f'<li class="task">{"✅" if checked else "⬜"} '

    def bullet_list_open(self, *_: object) -> str:
        return "<ul>"

    td_open = th_open
    code_block = fence  # type: ignore[assignment]


class _InlineState(StateInline):
    def scanDelims(self, start: int, canSplitWord: bool) -> Scanned:
        """Leave the stars of `2*3*4` alone, and let a script that uses no spaces do what a space does beside a mark."""
        scanned = super().scanDelims(start, canSplitWord)
        if _OPERATOR.match(self.src, start):
            return Scanned(False, False, scanned.length)
        end = start + scanned.length
        before, after = self.src[start - 1 : start] or " ", self.src[end : end + 1] or " "
        if canSplitWord and _UNSPACED.search(before + after):
            return Scanned(not after.isspace(), not before.isspace(), scanned.length)
        return scanned


class _InlineParser(ParserInline):
    def parse(self, src: str, md: MarkdownIt, env: EnvType, tokens: list[Token]) -> list[Token]:
        state = _InlineState(src, md, env, tokens)
        self.tokenize(state)
        for rule in self.ruler2.getRules(""):
            rule(state)
        return state.tokens


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_LINK.match(url))


def _formula(state: StateInline, silent: bool) -> bool:
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    if found and not silent:
        from anchorlab.viewmodel.chat.formulas import formula_html  # only a reply with a formula pays for the import

        state.push("html_inline", "", 0).content = formula_html(found[found.lastgroup or 0])
    return _skip(state, found)


def _formula_lines(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keep a formula's lines in one paragraph, though they may look like a list, a heading's underline or a gap."""

    def text_of(line: int) -> str:
        return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]

    opening = _FORMULA_OPENING.match(text_of(start))
    closing = "$$" if opening and opening[1] == "$$" else "\\]"
    if not opening or state.is_code_block(start) or closing in text_of(start)[2:]:
        return False
    if not silent:
        last, limit = start + 1, min(end, start + _FORMULA_LINES)
        while last < limit and (state.isEmpty(last) or state.sCount[last] >= state.blkIndent):
            last += 1
            if closing in text_of(last - 1):
                break
        state.line = last
        state.push("paragraph_open", "p", 1).map = [start, last]
        state.push("inline", "", 0).content = state.getLines(start, last, state.blkIndent, False).strip()
        state.push("paragraph_close", "p", -1)
    return True


def _address(state: StateInline, silent: bool) -> bool:
    found = None if silent or state.linkLevel else _ADDRESS.match(state.src, state.pos, state.posMax)
    if found:
        address = unescapeAll(found[0])
        scheme = "mailto:" if not found["web"] else "https://" if found[0].startswith("www.") else ""
        state.push("link_open", "a", 1).attrSet("href", state.md.normalizeLink(scheme + address))
        state.push("text", "", 0).content = address
        state.push("link_close", "a", -1)
    return _skip(state, found)


def _line_break(state: StateInline, silent: bool) -> bool:
    """Read `<br>` in a table's cell, where nothing else can break a line."""
    found = _LINE_BREAK.match(state.src, state.pos, state.posMax) if state.env.get("in_table") else None
    if found and not silent:
        state.push("hardbreak", "br", 0)
    return _skip(state, found)


def _skip(state: StateInline, found: re.Match[str] | None) -> bool:
    if found:
        state.pos = found.end()
    return bool(found)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a table, but only as far as its cells are in proportion to its text. Short rows are padded with cells."""
    if not rules_block.table(state, start, end, True):
        return False
    columns = cells_in(state.getLines(start + 1, start + 2, state.blkIndent, False))
    if silent or columns > TABLE_COLUMNS:
        return columns <= TABLE_COLUMNS
    spare, last = _PADDED_CELLS, start + 2
    while last < end and spare >= 0 and not state.isEmpty(last):
        spare += 2 * min(columns, cells_in(state.src[state.bMarks[last] : state.eMarks[last]])) - columns
        last += 1
    return rules_block.table(state, start, last, False)


def _make_parser() -> MarkdownIt:
    options = {"breaks": True, "maxNesting": 20, "tasklists": True}
    parser = _Parser("js-default", options, renderer_cls=_Renderer)
    parser.inline = _InlineParser()
    # Plain text is skipped as far as this pattern, so it has to stop where an address starts.
    parser.inline.terminator_re = re.compile(f"{parser.inline.terminator_re.pattern}|{_ADDRESS.pattern}")
    parser.inline.ruler.before("escape", "address", _address)
    parser.inline.ruler.before("escape", "formula", _formula)
    parser.inline.ruler.before("autolink", "line_break", _line_break)
    parser.block.ruler.at("table", _table, {"alt": ["paragraph"]})
    parser.block.ruler.before("table", "formula_lines", _formula_lines, {"alt": ["paragraph"]})
    return parser.disable("reference")  # a definition could change text far above it, which streaming must never do


PARSER = _make_parser()
