"""Code as HTML, in pieces, so that a long listing costs a token no more than a short one."""

from collections.abc import Iterator
from functools import lru_cache
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pygments.lexer import Lexer

CODE_TONES = {"keyword": "anchor-1", "string": "ok", "comment": "muted", "number": "pending", "name": "anchor-2"}
_CLASSES = {
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    "Token.Literal.String": "string",
    "Token.Comment": "comment",
    "Token.Literal.Number": "number",
    "Token.Name.Function": "name",
    "Token.Name.Class": "name",
    "Token.Name.Builtin": "name",
    "Token.Name.Tag": "name",
}
PIECE_LINES = 24
HIGHLIGHTED_CHARACTERS = 6_000  # of a piece: some lexers take quadratic time on one endless line


def code_blocks(code: str, language: str) -> list[str]:
    return [_block(piece, language, index > 0) for index, piece in enumerate(_pieces(code))]


def _pieces(code: str) -> Iterator[str]:
    """Cut code into pieces. Each piece is lexed alone, so cut where a string or comment is least likely to be open."""
    lines = code.removesuffix("\n").split("\n")
    start = 0
    for at, line in enumerate(lines):
        length = at - start
        if line and length >= PIECE_LINES and (length >= 3 * PIECE_LINES or not (lines[at - 1] or line[0].isspace())):
            yield "\n".join(lines[start:at])
            start = at
    yield "\n".join(lines[start:])


@lru_cache(maxsize=64)
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_lexer_by_name  # only a reply with code pays for Pygments
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


@lru_cache(maxsize=256)
def _class_of(token_type: str) -> str:
    return next((name for prefix, name in _CLASSES.items() if token_type.startswith(prefix)), "")


@lru_cache(maxsize=256)
def _block(piece: str, language: str, continued: bool) -> str:
    lexer = _lexer(language) if language and len(piece) <= HIGHLIGHTED_CHARACTERS else None
    runs = (
        [(_class_of(str(kind)), text) for kind, text in lexer.get_tokens(piece + "\n")]
        if lexer
        else [("", piece + "\n")]
    )
    body = "".join(f'<span class="{name}">{escape(text)}</span>' if name else escape(text) for name, text in runs)
    # HTML drops the first line break after the tag, and shows none for the last one.
    return f'<pre class="{"code continued" if continued else "code"}">\n{body}</pre>'
