"""Cutting very long Markdown constructs, so that a token costs the piece it lands in. More text never moves a cut."""

import re
from collections.abc import Iterator

from anchorlab.viewmodel.chat.markdown_dialect import TABLE_COLUMNS, cells_in

TABLE_ROWS = 30
PHRASE_CHARACTERS = 1_000
BLOCK_PHRASES = 2
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})(.*)")
_TABLE_RULE = re.compile(r"\|[-:| ]*-[-:| ]*")
_SENTENCE_END = re.compile(r"(?:[.!?] |[。！？]|\n)(?=\w)")
_WORD_END = re.compile(r"(?<=\w) (?=\w)")
_PAIRED_MARKS = ("**", "*", "``", "`", "~~", "__", "_", "$$")


def with_short_tables(text: str) -> str:
    """A long table starts again under its header every so many rows, as it would on paper."""
    if text.count("\n|") <= TABLE_ROWS:
        return text
    lines = text.split("\n")
    fence, head, rows, columns = "", "", 0, 0
    for at, line in enumerate(lines):
        if not line.startswith("|"):
            head, mark = "", _FENCE.match(line)
            if mark and not fence:
                fence = mark[1]
            elif mark and mark[1].startswith(fence) and not mark[2].strip():
                fence = ""
        elif head:
            if 2 * _cells(line) >= columns:  # a header is not repeated for rows that are mostly missing
                rows += 1
            if rows > TABLE_ROWS:
                lines[at], rows = f"\n{head}\n{line}", 1
        elif at and not fence and _TABLE_RULE.fullmatch(line) and _cells(lines[at - 1]) == _cells(line):
            columns, rows = _cells(line), 0
            head = f"{lines[at - 1]}\n{line}" if columns <= TABLE_COLUMNS else ""
    return "\n".join(lines)


def _cells(line: str) -> int:
    return cells_in(line) if line.startswith("|") else 0


def phrases(paragraph: str) -> Iterator[str]:
    """Cut a paragraph into runs of whole sentences with no mark left open, which parse the same alone."""
    start, search_from = 0, PHRASE_CHARACTERS
    while end := _next_end(paragraph, search_from):
        phrase = paragraph[start : end.end()]
        if _is_closed(phrase):
            yield phrase
            start = end.end()
        search_from = end.end() + PHRASE_CHARACTERS
    yield paragraph[start:]


def _next_end(paragraph: str, start: int) -> re.Match[str] | None:
    """Find the end of a sentence, or of a word if no sentence ends soon."""
    limit = start + PHRASE_CHARACTERS
    return _SENTENCE_END.search(paragraph, start, limit) or _WORD_END.search(paragraph, limit)


def _is_closed(phrase: str) -> bool:
    balanced = phrase.count("[") == phrase.count("]") and phrase.count("(") == phrase.count(")")
    return balanced and not any(phrase.count(mark) % 2 for mark in _PAIRED_MARKS)
