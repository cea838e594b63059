"""A scenario file whose copy is being edited. Saving replaces those texts and keeps every other byte."""

import json
import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from anchorlab.scenario.format import Placed, Scenario, ScenarioError
from anchorlab.scenario.yaml_io.nodes import Node, Source
from anchorlab.scenario.yaml_io.reader import parse_scenario, read_scenario
from anchorlab.scenario.yaml_io.scalars import normal_name
from anchorlab.scenario.yaml_io.writer import scenario_text
from anchorlab.viewmodel.verbs import VERBS

_QUOTING_CHECKS = ("messages", "outbox", "refused", "stored", "draft", "shows")
_LINE = re.compile("[^\r\n\x85\u2028\u2029]*(?:\r\n|[\r\n\x85\u2028\u2029]|$)")
_ANCHOR = re.compile(r"(?:&\S+\s+)?")
_NEEDS_NO_QUOTES = re.compile(r"[^\W\d_][\w .!'’，。！？、]*(?<! )")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class Copy(NamedTuple):
    """One text, named so that it is found again after other lines have moved."""

    verb: str  # empty in the header
    field: str
    text: str
    occurrence: int


class ScenarioDocument:
    def __init__(self, path: Path) -> None:
        """Raises `ScenarioError`."""
        self.path = path
        self.scenario: Scenario = read_scenario(path)
        self.edits: dict[Copy, str] = {}
        self._content = self._on_disk()
        self._text = self._content.decode("utf-8-sig", "replace")
        self._nodes: dict[Copy, Node] = {}
        self._on_line: dict[int, list[Copy]] = {}
        self._in_checks: list[Node] = []
        self._named: dict[int, Copy] = {}
        self._counts: Counter[tuple[str, str, str]] = Counter()
        header = _fields(Source(self._text, path, frozenset()).compose())
        self.header = [self._name("", field, header[field]) for field in ("title", "about") if _has_text(header, field)]
        self._find_copy(header["steps"], set())

    @property
    def is_stale(self) -> bool:
        """Something else has changed or removed the file."""
        return self._on_disk() != self._content

    def copy_of(self, placed: Placed) -> list[Copy]:
        step = placed.step
        found = self._on_line.get(placed.line, [])
        return [copy for copy in found if copy.verb == step.verb and getattr(step, copy.field) == copy.text]

    def edit(self, copy: Copy, text: str) -> None:
        if text == copy.text:
            self.edits.pop(copy, None)
        else:
            self.edits[copy] = text

    def adopt(self, edits: dict[Copy, str]) -> bool:
        """Take over edits that were made to an older version. False if a text that they change is gone."""
        self.edits = {copy: text for copy, text in edits.items() if copy in self._nodes}
        return len(self.edits) == len(edits)

    def save(self, path: Path) -> None:
        """The file is whole or untouched. Raises `ScenarioError`."""
        text = self._edited_text()
        scenario = parse_scenario(text, str(path), self.path.parent)
        if _names_files(scenario) and path.parent.resolve() != self.path.parent.resolve():
            text = scenario_text(scenario, path.parent)  # pictures and fonts are named from the new folder
        mark = "\ufeff" * self._content.startswith("\ufeff".encode())
        target = path.resolve()  # a link stays a link
        partial = target.with_name(f".{target.name}.partial")
        try:
            if target.exists() and not os.access(target, os.W_OK):
                raise ScenarioError(path, 1, "cannot be saved: the file is read-only")
            partial.write_bytes((mark + text).encode())
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
        except OSError as error:
            raise ScenarioError(path, 1, f"cannot be saved: {error.strerror}") from error
        finally:
            if partial.exists():
                partial.unlink()

    def _on_disk(self) -> bytes:
        try:
            return self.path.read_bytes()
        except OSError:
            return b""

    def _name(self, verb: str, field: str, node: Node) -> Copy:
        if id(node) not in self._named:  # an alias is the same text
            self._counts[verb, field, node.text] += 1
            copy = self._named[id(node)] = Copy(verb, field, node.text, self._counts[verb, field, node.text])
            self._nodes[copy] = node
        return self._named[id(node)]

    def _find_copy(self, node: Node, seen: set[int]) -> None:
        if node.items is None or id(node) in seen:
            return
        seen.add(id(node))
        if not node.is_mapping:
            for item in node.items:
                self._find_copy(item, seen)
            return
        for verb, value in _fields(node).items():
            fields = _fields(value) if value.is_mapping else {"text": value}
            if verb == "repeat" and "steps" in fields:
                self._find_copy(fields["steps"], seen)
            elif verb == "expect":
                quoting = (fields[name] for name in _QUOTING_CHECKS if name in fields)
                self._in_checks += [text for texts in quoting for text in texts.items or [texts]]
            editable = VERBS[verb].editable if verb in VERBS else ()
            found = [self._name(verb, name, fields[name]) for name in editable if _has_text(fields, name)]
            self._on_line.setdefault(node.line, []).extend(found)

    def _changes(self) -> Iterator[tuple[Node, str]]:
        """A check that quotes an edited message follows it, so that the story still passes."""
        messages = [copy for copy in self._nodes if copy.verb in ("say", "type")]
        becomes: dict[str, set[str]] = {}
        for copy in messages:
            becomes.setdefault(copy.text.strip(), set()).add(self.edits.get(copy, copy.text).strip())
        for node in self._in_checks:
            texts = becomes.get(node.text.strip(), set())
            if len(texts) == 1 and node.text.strip() not in texts:
                yield node, next(iter(texts))
        for copy, text in self.edits.items():
            yield self._nodes[copy], text

    def _edited_text(self) -> str:
        starts, text = [line.start() for line in _LINE.finditer(self._text)], self._text
        changes = {starts[node.line - 1] + node.column: (node, new) for node, new in self._changes()}
        for start, (node, new) in sorted(changes.items(), key=lambda change: -change[0]):
            old = text[start : starts[node.end_line - 1] + node.end_column].rstrip(" \t\r\n")
            anchor = _ANCHOR.match(old)
            text = text[: start + (anchor.end() if anchor else 0)] + _spelled(new) + text[start + len(old) :]
        return text


def _fields(mapping: Node) -> dict[str, Node]:
    items = mapping.items or []
    return {normal_name(key.text): value for key, value in zip(items[::2], items[1::2], strict=True)}


def _has_text(fields: dict[str, Node], name: str) -> bool:
    return name in fields and fields[name].items is None and not fields[name].is_blank


def _names_files(scenario: Scenario) -> bool:
    return bool(scenario.agents or scenario.brand)


def _spelled(text: str) -> str:
    """A JSON string is a YAML one, once the characters that YAML bars are escaped."""
    if _NEEDS_NO_QUOTES.fullmatch(text):
        return text
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))
