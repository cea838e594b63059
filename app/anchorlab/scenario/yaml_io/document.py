"""A scenario file as a header and a list of steps that can be edited. What is not edited keeps its bytes."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, groupby
from pathlib import Path
from textwrap import indent
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from anchorlab.scenario.format import AnyStep, Placed, Repeat, Scenario, ScenarioError, place
from anchorlab.scenario.yaml_io.nodes import Source
from anchorlab.scenario.yaml_io.patching import comments_in, has_alias, patched, rewritten
from anchorlab.scenario.yaml_io.reader import parse_scenario
from anchorlab.scenario.yaml_io.scalars import normal_name
from anchorlab.scenario.yaml_io.writer import scenario_text

OFF = "# off: "  # before each line of a step that is switched off

_BOM = "\ufeff"
_NO_STEPS = "steps: []\n"
_EMPTY_STEPS = re.compile(r"(?im)^(steps *:) \[\](.*\n)")
_MARK = re.compile(r'  # (auto|follow-up: "(?:[ !#-\[\]-~]|\\["\\bfnrt]|\\u[0-9a-f]{4})*")$')  # a JSON string
_Afresh = Literal["nothing", "references", "everything"]
_keys = count(1)


class Written(Struct, frozen=True):
    """A step as its file had it."""

    step: AnyStep
    text: str  # from its dash, without the list's indentation
    folder: Path


class Entry(Struct, frozen=True):
    """One item of `steps:`."""

    step: AnyStep
    written: Written | None = None
    above: str = ""  # the comments and blank lines before it
    mark: str = ""  # the editor's own comment at the end of its line
    is_off: bool = False
    key: int = field(default_factory=_keys.__next__)  # stays the same when it is edited or moved


class Layout(Struct, frozen=True):
    """All of a file but its steps."""

    header: Scenario = Scenario(())
    text: str = _NO_STEPS  # of the header, with an empty list of steps
    folder: Path = Path()
    margin: int = 2  # before each step's dash
    below: str = ""  # the comments after the last step
    newline: str = "\n"
    bom: str = ""


def split_document(text: str, path: Path) -> tuple[Layout, list[Entry]]:
    """Read a scenario's text into its layout and its steps. Raises `ScenarioError`."""
    bom, newline = _BOM if text.startswith(_BOM) else "", "\r\n" if "\r\n" in text else "\n"
    text = text.removeprefix(_BOM).replace("\r\n", "\n").removesuffix("\n") + "\n"
    scenario, folder = parse_scenario(text, str(path), path.parent), path.parent
    steps = [placed.step for placed in _without_lines(scenario.steps)]
    layout = Layout(replace(scenario, steps=()), folder=folder, newline=newline, bom=bom)
    lines = [f"{line}\n" for line in text.split("\n")[:-1]]
    first, end = _span_of_steps(text, path, len(lines))
    end = next((at for at in range(first, end) if lines[at].startswith(("...", "---"))), end)
    body = lines[first + 1 : end]
    margin = next((_margin(line) for line in body if line.lstrip().startswith(("-", OFF))), 2)
    chunks = list(_chunks(line[min(margin, _margin(line)) :] for line in body))
    key = re.match(r"(?i)(steps *:)(?: *\[\])?( +#.*| *)$", lines[first])
    if key is None or sum(chunk.startswith("-") for chunk in chunks) != len(steps):  # such as JSON
        header = rewritten(text, scenario_text(layout.header, folder))
        return replace(layout, text=header), [Entry(step) for step in steps]
    entries, above, unread = [], "", iter(steps)
    for chunk in chunks:
        entry = _entry(next(unread), chunk, folder) if chunk.startswith("-") else _off_entry(chunk, folder)
        if entry is None:
            above += chunk
        else:
            entries.append(replace(entry, above=above))
            above = ""
    header = "".join([*lines[:first], f"{key[1]} []{key[2]}\n", *lines[end:]])
    return replace(layout, text=header, margin=margin, below=above), entries


def scenario_of(header: Scenario, entries: Iterable[Entry]) -> Scenario:
    return replace(header, steps=place(entry.step for entry in entries if not entry.is_off))


class DocumentWriter:
    """Writes versions of one document into a folder. It remembers each step's text, so a save costs what changed."""

    def __init__(self, layout: Layout, folder: Path) -> None:
        self._layout, self._folder = layout, folder
        self._texts: dict[int, tuple[AnyStep, str]] = {}

    def text(self, header: Scenario, entries: list[Entry]) -> str:
        """Write the document as text.

        The text is read back before it is given. Raises `ScenarioError` if no file can hold this scenario.
        """
        wanted, layout = scenario_of(header, entries), self._layout
        attempts: tuple[_Afresh, ...] = ("nothing", "references")
        for afresh in attempts:
            text = self._joined(header, entries, afresh)
            with suppress(ScenarioError):
                read = parse_scenario(text, folder=self._folder)
                if replace(read, steps=_without_lines(read.steps)) == wanted:
                    break
        else:
            text = self._joined(header, entries, "everything")
            parse_scenario(text, "the story", self._folder)
        return layout.bom + text.replace("\n", layout.newline)

    def _joined(self, header: Scenario, entries: list[Entry], afresh: _Afresh) -> str:
        text = self._header_text(header, afresh)
        body = "".join(entry.above + self._entry_text(entry, afresh) for entry in entries) + self._layout.below
        empty = "" if any(not entry.is_off for entry in entries) else " []"
        steps = indent(body, " " * self._layout.margin)
        return _EMPTY_STEPS.sub(lambda key: key[1] + empty + key[2] + steps, text, count=1)

    def _header_text(self, header: Scenario, afresh: _Afresh) -> str:
        layout = self._layout
        if header == layout.header and self._folder == layout.folder and afresh == "nothing":
            return layout.text
        after = scenario_text(header, self._folder)
        if afresh == "nothing":
            return patched(layout.text, scenario_text(layout.header, layout.folder), after)
        if afresh == "references" and header == layout.header and self._folder == layout.folder:
            return layout.text
        return rewritten(layout.text, after)

    def _entry_text(self, entry: Entry, afresh: _Afresh) -> str:
        written = entry.written
        may_refer = written is not None and (afresh == "references" or entry.is_off) and has_alias(written.text)
        if written is not None and (may_refer or afresh == "everything"):
            text = rewritten(written.text, _step_text(entry.step, self._folder))
        else:
            known = self._texts.get(entry.key)
            if known is None or known[0] != entry.step:
                known = self._texts[entry.key] = entry.step, self._kept_text(entry)
            text = known[1]
        if entry.mark:
            text = f"{text.rstrip()}  # {entry.mark}\n"
        if entry.is_off:
            comments, dash, rest = f"\n{text}".partition("\n-")
            text = f"{comments}\n"[1:] + indent(dash[1:] + rest, OFF, lambda line: True)
        return text

    def _kept_text(self, entry: Entry) -> str:
        written = entry.written
        if written is not None and (written.step, written.folder) == (entry.step, self._folder):
            return written.text
        after = _step_text(entry.step, self._folder)
        return patched(written.text, _step_text(written.step, written.folder), after) if written else after


def _step_text(step: AnyStep, folder: Path) -> str:
    lines = scenario_text(Scenario(place([step])), folder).split("\n")[1:-1]
    return "".join(f"{line[2:]}\n" for line in lines)


def _without_lines(steps: tuple[Placed, ...]) -> tuple[Placed, ...]:
    """Drop a step's line numbers. A step that has moved is still the same step."""
    bare: dict[int, AnyStep] = {}  # so that an alias is copied once

    def strip(step: AnyStep) -> AnyStep:
        if isinstance(step, Repeat) and id(step) not in bare:
            bare[id(step)] = Repeat(step.times, place(strip(placed.step) for placed in step.steps))
        return bare.get(id(step), step)

    return place(strip(placed.step) for placed in steps)


def _span_of_steps(text: str, path: Path, lines: int) -> tuple[int, int]:
    """The line of `steps:`, and of the key after it, counted from 0."""
    keys = (Source(text, path, frozenset()).compose().items or [])[::2]
    starts = [min(key.line, lines) - 1 for key in keys] + [lines]
    index = next((index for index, key in enumerate(keys) if normal_name(key.text) == "steps"), 0)
    return starts[index], starts[index + 1]


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _chunks(lines: Iterable[str]) -> Iterator[str]:
    """Group the lines of a list into its items, the items that are off, and what lies between them."""
    lines, item, numbers = list(lines), 0, []
    for index, line in enumerate(lines):
        following = next((other for other in lines[index : index + 50] if other[0] not in "#\n"), "-")
        goes_on = line.startswith(f"{OFF} ") or (following[0] == " " and not line.startswith(OFF))
        item += not goes_on
        numbers.append(item)
    for _number, group in groupby(zip(numbers, lines, strict=True), key=lambda pair: pair[0]):
        yield "".join(line for _, line in group)


def _entry(step: AnyStep, text: str, folder: Path) -> Entry:
    mark = _MARK.search(text)
    if mark is None or mark[0].strip() not in comments_in(text):
        return Entry(step, Written(step, text, folder))
    return Entry(step, Written(step, f"{text[: mark.start()]}\n", folder), mark=mark[1])


def _off_entry(chunk: str, folder: Path) -> Entry | None:
    if chunk.startswith(f"{OFF}-"):
        text = re.sub(f"(?m)^{OFF}", "", chunk)
        with suppress(ScenarioError):
            (placed,) = _without_lines(parse_scenario(f"steps:\n{text}", folder=folder).steps)
            return replace(_entry(placed.step, text, folder), is_off=True)
    return None
