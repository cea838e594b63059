"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable

_NOT_TAKEN_AS_TEXT = re.compile(r"\s*[=+\-@]|[\t\r]|\d[\d.,/%eE-]*$")  # a formula, a number or a date


def csv_bytes(rows: Iterable[Iterable[str | int | None]]) -> bytes:
    """UTF-8 with the byte order mark that Excel needs. Text that would be evaluated gets a leading apostrophe."""
    file = io.StringIO()
    csv.writer(file).writerows(map(_cell, row) for row in rows)
    return file.getvalue().encode("utf-8-sig", errors="replace")


def _cell(value: str | int | None) -> str | int | None:
    return f"'{value}" if isinstance(value, str) and _NOT_TAKEN_AS_TEXT.match(value) else value
