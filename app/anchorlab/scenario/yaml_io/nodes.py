"""YAML as a tree of texts that know their lines. Nothing is typed, cut or expanded here."""

import re
from pathlib import Path
from typing import Any, NoReturn

import yaml

from anchorlab.scenario.format import FILE_BYTES, NESTING, ScenarioError
from anchorlab.scenario.yaml_io.errors import Mistakes, PastLimit
from anchorlab.scenario.yaml_io.quoting import with_quotes

TOO_DEEP = f"the nesting is deeper than the limit of {NESTING}"

_LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")  # as libyaml counts them
_CUT_BY_HASH = re.compile(r"\s+#[^\s#]| # ?\d")
_THOUSANDS = re.compile(r"\d,\d{3}(?!\d)")
_PICTURE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF")
_LEVELS_OF_A_REPEAT = 3
_REREAD_CHARACTERS = 200_000  # a longer file is not parsed again after each syntax error
_ENTRY = re.compile(r"\s*-\s|[^\s#]")
_NEEDED_ELSEWHERE = re.compile(r"(?i)\A(?:steps|---|[{[])|[-:,[{]\s*&\S")  # the file's frame, or an anchor
_LOOKALIKES = (
    (re.compile(r" *\t\s*\S"), "YAML is indented with spaces, not tabs"),
    (re.compile("```"), "remove this Markdown fence: the file holds only the YAML inside it"),
    (re.compile(r"[ -]*(?:\w+:)?[\xa0\u3000]"), "this line has a no-break or wide space where YAML needs a plain one"),
    (re.compile(r"[ -]*[A-Za-z_]+："), "this line has a wide colon “：” where YAML needs “: ”"),
)


class Node:
    """A text, a list of nodes, or a mapping whose `items` are keys and values in turn."""

    __slots__ = ("column", "end_column", "end_line", "flow", "is_mapping", "items", "line", "plain", "text")

    def __init__(self, event: Any) -> None:
        start, end = event.start_mark, event.end_mark
        self.line, self.column = start.line + 1, start.column
        self.items: list[Node] | None = None
        self.is_mapping = self.flow = self.plain = False
        self.text = ""
        if isinstance(event, yaml.ScalarEvent):
            self.text, self.plain = event.value, not event.style
            self.end_line, self.end_column = end.line + 1, end.column
        else:
            self.items, self.is_mapping, self.flow = [], isinstance(event, yaml.MappingStartEvent), event.flow_style

    @property
    def is_blank(self) -> bool:
        return self.plain and not self.text


def _is_outside(line: str, entry: str) -> bool:
    """Whether a line comes after the entry that starts with the given line, and is no part of it."""
    if not line.strip() or line.lstrip().startswith("#"):
        return False
    indent, entry_indent = (len(text) - len(text.lstrip()) for text in (line, entry))
    if not entry.lstrip().startswith("-"):
        return indent == 0 and not line.startswith("-")
    # An item that is indented wrongly must not take the items after it along.
    return indent <= entry_indent or (line.lstrip().startswith("- ") and indent < entry_indent + 4)


def read_text(path: Path) -> str:
    """A file's text, with its byte-order mark and its own line ends. Raises `ScenarioError`."""
    try:
        with path.open("rb") as file:
            content = file.read(FILE_BYTES + 1)
        if len(content) > FILE_BYTES:
            raise ScenarioError(path, 1, f"the file is larger than the limit of {FILE_BYTES // 10**6} MB")
        return content.decode()
    except OSError as error:
        raise ScenarioError(path, 1, f"cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        if content.startswith(_PICTURE_SIGNATURES):
            raise ScenarioError(path, 1, "this is a picture. Add it to a story under Brand and character") from error
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ScenarioError(path, line, "this is not UTF-8 text; save the file as UTF-8") from error


class Source:
    def __init__(self, text: str, path: Path | str, names: frozenset[str]) -> None:
        self.path, self._text, self._names = path, text, names
        self._lines = _LINE_BREAK.split(text)
        self.skipped: list[str] = []  # the texts of the entries that could not be read

    @classmethod
    def read(cls, path: Path, names: frozenset[str]) -> "Source":
        return cls(read_text(path).removeprefix("\ufeff"), path, names)

    def fail(self, line: int, cause: str) -> NoReturn:
        raise ScenarioError(self.path, line, cause)

    def give_up(self, line: int, cause: str) -> NoReturn:
        raise PastLimit(self.path, line, cause)

    def check_lookalikes(self, line: int) -> None:
        """Check for characters that a chat, a web page or an input method leaves, and an editor hardly shows."""
        for number in range(max(1, line - 1), line + 1):
            for pattern, cause in _LOOKALIKES:
                if pattern.match(self._line(number)):
                    self.fail(number, cause)

    def needs_quotes(self, line: int, cause: str, whole_value: bool = False) -> NoReturn:
        self.check_lookalikes(line)
        quoted = line <= len(self._lines) and with_quotes(self._lines[line - 1], self._names, whole_value)
        self.fail(line, f"{cause}. If that is text, add quotes:\n    {quoted}" if quoted else cause)

    def check_not_cut(self, node: Node) -> None:
        if node.plain and _CUT_BY_HASH.match(self._line(node.end_line), node.end_column):
            self.needs_quotes(node.end_line, "YAML drops all that follows “ #”")

    def compose(self) -> Node:
        try:
            return self._compose()
        except yaml.reader.ReaderError as error:
            line = len(_LINE_BREAK.split(self._text.encode()[: error.position].decode(errors="ignore")))
            self.fail(line, f"the file holds a control character (U+{error.character:04X})")
        except yaml.MarkedYAMLError as error:
            self._explain(error)

    def compose_what_it_can(self, mistakes: Mistakes) -> Node | None:
        """Note each entry that is not valid YAML, and read the file without it. None if the rest makes no sense."""
        while True:
            try:
                return self.compose()
            except ScenarioError as error:
                mistakes.note(error)
                if len(self._text) > _REREAD_CHARACTERS or not self._blank_entry(error.line):
                    return None

    def _blank_entry(self, line: int) -> bool:
        """Empty the list item or header field around a line. False if the rest of the file may depend on it."""
        lines = self._lines
        first = next((at for at in reversed(range(min(line, len(lines)))) if _ENTRY.match(lines[at])), None)
        if first is None:
            return False
        outside = (at for at in range(first + 1, len(lines)) if _is_outside(lines[at], lines[first]))
        end = next(outside, len(lines))
        entry = "\n".join(lines[first:end])
        if end < line or _NEEDED_ELSEWHERE.search(entry):
            return False
        self.skipped.append(entry)
        lines[first:end] = [""] * (end - first)
        self._text = "\n".join(lines)
        return bool(self._text.strip())

    def _explain(self, error: Any) -> NoReturn:
        lines = [min(mark.line + 1, len(self._lines)) for mark in (error.problem_mark, error.context_mark) if mark]
        if "nesting" in error.problem:  # libyaml reads ahead, and may meet its own limit first
            self.give_up(lines[0], TOO_DEEP)
        unclosed = error.context and ("flow" in error.context or "quoted" in error.context)
        self.needs_quotes(lines[-1] if unclosed else lines[0], f"this is not valid YAML ({error.problem})")

    def text_of(self, node: Node) -> str:
        """The lines that a node starts on and goes on over, within reason."""
        last = node
        while last.items:
            last = last.items[-1]
        return "\n".join(self._lines[node.line - 1 : max(node.line, last.line)])[:_REREAD_CHARACTERS]

    def _line(self, number: int) -> str:
        return self._lines[number - 1] if number <= len(self._lines) else ""

    def _compose(self) -> Node:
        roots: list[Node] = []
        stack: list[tuple[Node, str | None, int]] = []  # with its anchor, and the repeats around and at it
        anchors: dict[str, Node] = {}
        unused: dict[str, Node] = {}
        events: Any = yaml.parse(self._text, yaml.CBaseLoader)
        for event in events:
            line = event.start_mark.line + 1
            if isinstance(event, yaml.CollectionEndEvent):
                node, anchor, _ = stack.pop()
                if anchor:  # known only once it is whole, so nothing can contain itself
                    anchors[anchor] = node
            elif isinstance(event, yaml.NodeEvent):
                siblings = stack[-1][0].items if stack else roots
                assert siblings is not None
                if isinstance(event, yaml.AliasEvent):
                    if event.anchor not in anchors:
                        self.needs_quotes(line, f"“*{event.anchor}” refers to nothing that was named with “&”")
                    unused.pop(event.anchor or "", None)
                    siblings.append(anchors[event.anchor or ""])
                    continue
                node = Node(event)
                if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
                    self.needs_quotes(line, "YAML reads a word that starts with “!” as a tag")
                if node.items is not None:
                    repeats = (stack[-1][2] if stack else 0) + bool(siblings and siblings[-1].text.lower() == "repeat")
                    stack.append((node, event.anchor, repeats))
                    if max(repeats, len(stack) - _LEVELS_OF_A_REPEAT * repeats) > NESTING:
                        self.give_up(line, TOO_DEEP)
                elif event.anchor:
                    anchors[event.anchor] = node
                    if node.plain:
                        unused[event.anchor] = node
                elif stack and stack[-1][0].flow and siblings:
                    self._check_comma(stack[-1][0], siblings[-1], node)
                siblings.append(node)
        for anchor, node in unused.items():
            self.needs_quotes(node.line, f"YAML reads “&{anchor}” as a name, and nothing refers to it")
        documents = [root for root in roots if not root.is_blank]
        if len(documents) != 1:
            self.fail(
                *((documents[1].line, "a file holds one YAML document") if documents else (1, "the file is empty"))
            )
        return documents[0]

    def _check_comma(self, parent: Node, before: Node, node: Node) -> None:
        if not (before.plain and node.plain and before.end_line == node.line):
            return
        line = self._line(node.line)
        in_number = before.end_column + 1 == node.column and _THOUSANDS.match(line, before.end_column - 1)
        has_no_colon = parent.is_mapping and node.is_blank and ":" not in line[before.end_column : node.column]
        if in_number or (has_no_colon and len(parent.items or ()) > 2):
            self.needs_quotes(node.line, "inside braces or brackets, YAML cuts a text at a comma")
