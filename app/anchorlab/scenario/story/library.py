"""My stories: each is a folder that holds its scenario file and its pictures."""

import io
import os
import re
import shutil
import tempfile
import zipfile
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace
from platformdirs import user_data_path

from anchorlab.fileio import write_atomically
from anchorlab.pictures import PictureFile
from anchorlab.scenario.builtin_stories import is_built_in
from anchorlab.scenario.format import Expect, Scenario
from anchorlab.scenario.save import story_archive
from anchorlab.scenario.save.story_archive import PICTURES, SCENARIO
from anchorlab.scenario.story.fields import find, replaced_at
from anchorlab.scenario.yaml_io.document import DocumentWriter, Entry, Layout, split_document
from anchorlab.scenario.yaml_io.nodes import read_text

T = TypeVar("T")

_LISTED = "elsewhere.txt"
_ORIGINAL = ".original.yaml"  # in a translation's folder


def library_folder() -> Path:
    return user_data_path("anchorlab", appauthor=False) / "stories"


def my_stories() -> list[Path]:
    """List the stories in the library, and those that were edited where they are.

    The most recently changed come first.
    """
    found = [*library_folder().glob(f"*/{SCENARIO}"), *filter(Path.is_file, _listed())]
    return sorted(found, key=lambda path: -path.stat().st_mtime_ns)


def set_listed(path: Path, is_listed: bool) -> None:
    """List a story that is kept outside the library, or no longer list it. Raises `OSError`."""
    others = [other for other in _listed() if other != path]
    write_atomically(library_folder() / _LISTED, b"\n".join(map(os.fsencode, [*others, path] if is_listed else others)))


def _listed() -> list[Path]:
    with suppress(OSError):
        return [Path(os.fsdecode(line)) for line in (library_folder() / _LISTED).read_bytes().splitlines()]
    return []


def is_mine(path: Path) -> bool:
    return path.name == SCENARIO and path.resolve().parent.parent == library_folder().resolve()


def create(header: Scenario, entries: list[Entry], layout: Layout | None = None) -> Path:
    """Add a story to the library, with copies of its pictures. Raises `OSError` or `ScenarioError`."""
    stem = "-".join(re.findall(r"\w+", header.title.lower()))[:40].strip("-") or "story"
    folders = (library_folder() / (stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return _write_with_files(next(each for each in folders if not each.exists()), header, entries, layout or Layout())


def create_from(source: Path, **changes: Any) -> Path:
    """Add a copy of a scenario or a story file, with changes to its header. Raises `OSError` or `ScenarioError`.

    A built-in story's checks test the lab, and would only be in a designer's way.
    """
    layout, entries = _read(source)
    if is_built_in(source):
        entries, changes = [entry for entry in entries if not isinstance(entry.step, Expect)], {"tags": ()} | changes
    return create(replace(layout.header, **changes), entries, layout)


def create_translation(source: Path, **changes: Any) -> Path:
    """Add a copy that remembers the words that it began with."""
    path = create_from(source, **changes)
    shutil.copyfile(path, original_of(path))
    return path


def original_of(translation: Path) -> Path:
    return translation.with_name(_ORIGINAL)


def packed(source: Path) -> bytes:
    """A story and all its pictures as one file. Raises `OSError` or `ScenarioError`."""
    layout, entries = _read(source)
    content = io.BytesIO()
    with tempfile.TemporaryDirectory() as temporary, zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        folder = _write_with_files(Path(temporary).resolve(), layout.header, entries, layout).parent
        for path in (folder / SCENARIO, *sorted(folder.glob(f"{PICTURES}/*"))):
            archive.write(path, path.relative_to(folder).as_posix())
    return content.getvalue()


def store_file(folder: Path, name: str, content: bytes) -> Path:
    """Keep a picture or a font in a story's folder. Its name holds a digest, so nothing is ever overwritten."""
    digest, given = sha256(content).hexdigest()[:8], Path(name)
    stem = "-".join(re.findall(r"\w+", given.stem.removesuffix(f"-{digest}")))[:40] or "picture"
    path = folder / PICTURES / f"{stem}-{digest}{given.suffix.lower()}"
    write_atomically(path, content)
    return path.resolve()


def store_picture(folder: Path, picture: PictureFile) -> PictureFile:
    stored = PictureFile(picture.picture, picture.data, picture.name)
    stored.path = folder.resolve() / PICTURES / picture.stored_name
    write_atomically(stored.path, picture.data)
    return stored


def with_files_in(folder: Path, value: T) -> T:
    """Copy each picture and font that a header or a step names into the folder, and name the copies."""
    for address, file in list(find(value, lambda each: isinstance(each, Path | PictureFile))):
        is_path = isinstance(file, Path)
        stored = store_file(folder, file.name, file.read_bytes()) if is_path else store_picture(folder, file)
        value = replaced_at(value, address, stored)
    return value


def _read(source: Path) -> tuple[Layout, list[Entry]]:
    path = story_archive.unpack(source)[0] if story_archive.is_archive(source) else source.absolute()
    return split_document(read_text(path), path)


def _write_with_files(folder: Path, header: Scenario, entries: list[Entry], layout: Layout) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    moved = [replace(entry, step=with_files_in(folder, entry.step)) for entry in entries]
    text = DocumentWriter(layout, folder).text(with_files_in(folder, header), moved)
    write_atomically(folder / SCENARIO, text.encode())
    return folder / SCENARIO
