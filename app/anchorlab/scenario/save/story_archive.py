"""A story as one file, to hand to a colleague: a zip of its scenario, its pictures and its font."""

import atexit
import re
import shutil
import tempfile
import zipfile
from functools import lru_cache
from pathlib import Path

from anchorlab.scenario.format import FILE_BYTES, Scenario
from anchorlab.scenario.save.zip_files import BundleError, opened_zip, read_member
from anchorlab.scenario.yaml_io.reader import parse_scenario

SUFFIX = ".story"
SCENARIO, PICTURES = "story.yaml", "pictures"
UNPACKED_BYTES = 200_000_000

_MEMBER = re.compile(rf"{PICTURES}/\w[\w-]{{0,99}}\.(?:png|jpe?g|webp|gif|bmp|svg|ttf|otf|ttc|woff2?)")


def is_archive(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX and not path.is_dir()


def unpack(path: Path) -> tuple[Path, Scenario]:
    """Unpack it into a folder that lasts as long as this process, and read it. Raises `ScenarioError`.

    Only its scenario, pictures and fonts are unpacked, and the scenario can name no file outside that folder.
    """
    try:
        status = path.stat()
    except OSError as error:
        raise BundleError(path, f"cannot be read: {error.strerror}") from error
    return _unpack(path.absolute(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=16)
def _unpack(path: Path, _changed_ns: int, _size: int) -> tuple[Path, Scenario]:
    with opened_zip(path, None, "story file") as archive:
        content = read_member(archive, SCENARIO, FILE_BYTES, path)
        text = content.decode("utf-8-sig")
        folder = unpacked({SCENARIO: content, **read_pictures(archive, path)})
    return folder / SCENARIO, parse_scenario(text, f"{path}/{SCENARIO}", folder, confined=True)


def can_be_packed(file: Path) -> bool:
    return file.is_file() and _MEMBER.fullmatch(f"{PICTURES}/any{file.suffix.lower()}") is not None


def read_pictures(archive: zipfile.ZipFile, path: Path) -> dict[str, bytes]:
    """A zip's pictures and fonts, by name. No name leads out of its folder."""
    members = [info for info in archive.infolist() if _MEMBER.fullmatch(info.filename)]
    if sum(info.file_size for info in members) > UNPACKED_BYTES:
        raise BundleError(path, f"its pictures are larger than the limit of {UNPACKED_BYTES // 10**6} MB")
    return {name: read_member(archive, name, UNPACKED_BYTES, path) for name in {info.filename for info in members}}


def unpacked(files: dict[str, bytes]) -> Path:
    """Write files into a new folder, which lasts as long as this process."""
    folder = Path(tempfile.mkdtemp(prefix="anchorlab-story-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    (folder / PICTURES).mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder
