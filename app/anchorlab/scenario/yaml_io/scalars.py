"""What a text in a file means where a number, a duration, a name or a path is expected."""

import os
import re
import unicodedata
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any, NoReturn

import msgspec
from msgspec import inspect

from anchorlab.pictures import BadPicture, PictureFile, load_picture, picture_from
from anchorlab.protocol import limits
from anchorlab.protocol.events import PREFIX
from anchorlab.protocol.frames import ToRuntime
from anchorlab.scenario.yaml_io.nodes import Node, Source
from anchorlab.sim.surface_kinds import SURFACE_KINDS

UNITS_MS = {"ms": 1, "s": 1_000, "m": 60_000, "h": 3_600_000}
SURFACE_PATTERN = rf"(?:{'|'.join(SURFACE_KINDS)})(?:-[a-z0-9]{{1,20}})?"
DURATION_PATTERN = r"(\d{1,12}(?:\.\d{1,9})?|\.\d{1,9}) *(ms|s|m|h)"

_OUTSIDE = "a story file or a bug report can name only the pictures and fonts inside it, and no file outside itself"
_LONGEST_DURATION_MS = 1_000 * UNITS_MS["h"]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().lower()


def normal_name(name: str) -> str:
    return _folded(name).replace("-", "_")


@lru_cache(maxsize=32)
def _picture_at(path: Path, modified_ns: int, size: int) -> PictureFile:
    """Load a picture. Remembered until the file changes, since an editor reads its story again at each save."""
    file = load_picture(path)
    file.path = path
    return file


class Scalars:
    def __init__(self, source: Source, folder: Path | None, carried: Mapping[str, bytes], confined: bool) -> None:
        self._confined = confined
        self.source, self._folder, self._carried = source, folder, carried
        self._pictures: dict[str, PictureFile] = {}  # by name, so that each is read once

    def text(self, node: Node) -> str:
        if node.items is not None:
            what = "a mapping" if node.is_mapping else "a list"
            self.source.needs_quotes(node.line, f"a text was expected, and YAML reads this as {what}", not node.flow)
        return node.text

    def key(self, node: Node) -> str:
        if not node.text.strip() or len(node.text) > limits.NAME_CHARACTERS:
            self.source.fail(node.line, f"a key has 1 to {limits.NAME_CHARACTERS} characters")
        return node.text

    def choice(self, node: Node, choices: Collection[Any]) -> Any:
        wanted = normal_name(self.text(node)).removeprefix(PREFIX)
        for choice in choices:
            if normal_name(choice) == wanted:
                return choice
        return self.unknown(node, "this cannot be", [choice for choice in choices if choice])

    def node_name(self, node: Node, others: tuple[str, ...]) -> str:
        name = _folded(self.text(node))
        if name not in others and not re.fullmatch(SURFACE_PATTERN, name):
            self.unknown(node, "there is nothing named", (*SURFACE_KINDS, *others))
        return name

    def number(self, node: Node, info: inspect.IntType | inspect.FloatType) -> float:
        text, whole = self.text(node).strip(), isinstance(info, inspect.IntType)
        low, high = -float("inf") if info.ge is None else info.ge, float("inf") if info.le is None else info.le
        try:
            number = int(text) if whole else float(text)
        except ValueError:
            self.source.fail(node.line, f"`{text[:80]}` is not {'a whole number' if whole else 'a number'}")
        if not low <= number <= high:
            bounds = f"at least {low:,}" if info.le is None else f"from {low:,} to {high:,}"
            self.source.fail(node.line, f"`{text[:80]}` is past the limit: it must be {bounds}")
        return number

    def duration(self, node: Node) -> int:
        text = self.text(node).strip().lower()
        match = re.fullmatch(DURATION_PATTERN, "0ms" if text == "0" else text)
        if match is None:
            self.source.fail(node.line, f"`{node.text[:80]}` is not a duration such as 500ms, 1.5s, 3m or 4h")
        duration_ms = round(float(match[1]) * UNITS_MS[match[2]])
        if duration_ms > _LONGEST_DURATION_MS:
            self.source.fail(node.line, f"`{node.text}` is longer than the limit of 1,000 hours")
        return duration_ms

    def path(self, node: Node) -> Path:
        if self._folder is None:
            self.source.fail(node.line, _OUTSIDE)
        path = self._folder / self.text(node).replace("\\", "/")
        if self._confined and not Path(os.path.normpath(path)).is_relative_to(self._folder):
            self.source.fail(node.line, _OUTSIDE)
        if not os.path.isfile(path):  # noqa: PTH113 - unlike Path's, it never raises for a name that cannot exist
            self.source.fail(node.line, f"there is no file `{node.text[:200]}` in {self._folder}")
        return path.resolve()

    def included(self, node: Node) -> Path:
        """A file of agents or a brand, which may name more files in its turn."""
        if self._confined:
            self.source.fail(node.line, _OUTSIDE)
        return self.path(node)

    def picture(self, node: Node) -> PictureFile:
        name = self.text(node)
        try:
            if name not in self._pictures and name in self._carried:
                self._pictures[name] = picture_from(self._carried[name], name)
            elif name not in self._pictures:
                path = self.path(node)
                self._pictures[name] = _picture_at(path, path.stat().st_mtime_ns, path.stat().st_size)
        except BadPicture as bad:
            self.source.fail(node.line, f"`{name[:200]}` cannot be used. {bad.refusal.message}")
        except OSError as error:
            self.source.fail(node.line, f"`{name[:200]}` cannot be read: {error.strerror}")
        return self._pictures[name]

    def frame(self, node: Node) -> Any:
        try:
            return msgspec.json.decode(self.text(node), type=ToRuntime)
        except msgspec.DecodeError as error:
            self.source.fail(node.line, f"this is not a frame in JSON ({error})")

    def unknown(self, node: Node, cause: str, known: Collection[str]) -> NoReturn:
        self.source.check_lookalikes(node.line)
        name = node.text[:80]
        nearest = get_close_matches(name.lower(), known, 1, 0)
        every = f" It is one of: {', '.join(known)}." if len(known) <= 12 else ""
        self.source.fail(node.line, f"{cause} `{name}`. Did you mean `{nearest[0]}`?{every}")
