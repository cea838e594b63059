"""The bug report: one zip file that replays. Only its art and fonts, which windows open by path, are ever unpacked."""

import io
import sqlite3
import zipfile
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from anchorlab.scenario.format import FILE_BYTES, Scenario
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.save import story_archive
from anchorlab.scenario.save.zip_files import BundleError, opened_zip, read_member
from anchorlab.scenario.timetravel.bookmarks import Bookmark
from anchorlab.scenario.yaml_io.carried import ART_PREFIX
from anchorlab.scenario.yaml_io.reader import parse_scenario, read_scenario
from anchorlab.scenario.yaml_io.writer import scenario_with_files
from anchorlab.sim.setup import SCENARIO_START_MS
from anchorlab.sim.world import World
from anchorlab.workspace.database import StorageError, Workspace
from anchorlab.workspace.files import WorkspaceError, open_image

FORMAT_VERSION = 2  # format 1 had no pictures, and its saved state was a workspace of format 1
SUFFIX = ".bug.zip"  # trackers take a zip, and refuse endings that they do not know
STATE_BYTES = 256_000_000

_KIND = "anchorlab-bug-report"
_MANIFEST, _SCENARIO, _STATE, _WORDS = "report.json", "scenario.yaml", "start.sqlite", "steps.txt"
_LIMITS = {_MANIFEST: FILE_BYTES, _SCENARIO: FILE_BYTES, _STATE: STATE_BYTES}
_LAST_START_MS = 32_503_680_000_000  # the year 3000
_ZIP_MAGIC = b"PK\3\4"


class Kept(Struct, frozen=True):
    """A conversation that a report holds."""

    agent: str
    conversation: str
    title: str
    saved_messages: int  # from before the run


class Manifest(Struct, frozen=True):
    kind: str = _KIND
    format: int = FORMAT_VERSION
    version: str = ""  # of the lab that wrote it
    system: str = ""
    start_ms: Annotated[int, Meta(ge=0, le=_LAST_START_MS)] = SCENARIO_START_MS
    has_start_state: bool = False
    verified: bool = False  # its steps were replayed, and came to the state that was reported
    violation: str | None = None
    error: str = ""
    conversations: tuple[Kept, ...] = ()
    findings: str = ""  # what was expected and what happened, in the reporter's language
    bookmarks: tuple[Bookmark, ...] = ()


class _Label(Struct):
    """What every format will begin with."""

    kind: str = ""
    format: int = 0


class Bundle(Struct, frozen=True):
    manifest: Manifest
    scenario: Scenario
    start_state: bytes | None = None

    def world(self, scenario: Scenario | None = None) -> World:
        """A new world at the report's first instant."""
        scenario = scenario or self.scenario
        # A report lists exactly the agents of its run. In a story, a brand also decides which there are.
        agents = scenario.agents if self.manifest.version else scenario.cast
        setup = replace(scenario.setup, agents=agents, start_ms=self.manifest.start_ms)
        return World(setup, Workspace.in_memory(self.start_state))


def is_bundle(path: Path) -> bool:
    if path.suffix.lower() == ".zip":
        return not path.is_dir()
    if story_archive.is_archive(path):
        return False
    try:
        with path.open("rb") as file:
            return file.read(len(_ZIP_MAGIC)) == _ZIP_MAGIC
    except OSError:
        return False


def read_playable(path: Path, *, as_test: bool = False) -> Bundle:
    """A bug report, or a scenario or story file as a report with an empty start. Raises `ScenarioError`."""
    if story_archive.is_archive(path):
        return Bundle(Manifest(), story_archive.unpack(path)[1])
    if is_bundle(path):
        return read_bundle(path, may_drive_app=as_test)
    return Bundle(Manifest(), read_scenario(path, as_test=as_test))


def open_runner(path: Path) -> Runner:
    """Open a file, and return a runner at its first step. Raises `ScenarioError`."""
    bundle = read_playable(path)
    return Runner(bundle.scenario, path, bundle.world())


def bundle_bytes(bundle: Bundle, words: str, screenshots: dict[str, bytes]) -> bytes:
    manifest = replace(bundle.manifest, has_start_state=bundle.start_state is not None)
    text, files = scenario_with_files(bundle.scenario)
    members = {
        _MANIFEST: msgspec.json.format(msgspec.json.encode(manifest)),
        _WORDS: words.encode(errors="replace"),
        _SCENARIO: text.encode(),
        **files,
        **({} if bundle.start_state is None else {_STATE: bundle.start_state}),
        **{f"screenshots/{name}.png": png for name, png in screenshots.items()},
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def read_bundle(path: Path, content: bytes | None = None, *, may_drive_app: bool = False) -> Bundle:
    """Read a bug report. `content` stands in for the file. Raises `ScenarioError`."""
    with opened_zip(path, content, "bug report") as archive:
        return _read(archive, path, may_drive_app)


def _read(archive: zipfile.ZipFile, path: Path, may_drive_app: bool) -> Bundle:
    if _MANIFEST not in archive.namelist():
        raise BundleError(path, f"this zip file is not an Anchor Lab bug report: it has no {_MANIFEST}")
    encoded = _member(archive, _MANIFEST, path)
    label = msgspec.json.decode(encoded, type=_Label)
    if label.kind != _KIND or label.format < 1:
        raise BundleError(path, f"this zip file is not an Anchor Lab bug report: its {_MANIFEST} is another program's")
    if label.format > FORMAT_VERSION:
        raise BundleError(
            path,
            f"this bug report has format {label.format}, from a newer Anchor Lab; "
            f"this one reads up to {FORMAT_VERSION}",
        )
    manifest = msgspec.json.decode(encoded, type=Manifest)
    text = _member(archive, _SCENARIO, path).decode("utf-8-sig")
    files = story_archive.read_pictures(archive, path)
    art = {name: content for name, content in files.items() if name.startswith(ART_PREFIX)}
    folder = story_archive.unpacked(art) if art else None
    scenario = parse_scenario(text, f"{path}/{_SCENARIO}", folder, files, confined=True, may_drive_app=may_drive_app)
    if not manifest.has_start_state:
        return Bundle(manifest, scenario)
    try:
        bundle = Bundle(manifest, scenario, _plain_image(_member(archive, _STATE, path)))
        bundle.world(replace(scenario, history=()))
    except WorkspaceError as error:
        raise BundleError(path, str(error).removesuffix(" It was left as it is.")) from error
    except (sqlite3.Error, StorageError, msgspec.MsgspecError, LookupError, TypeError) as error:
        raise BundleError(path, f"The saved state is damaged ({error}).") from error
    return bundle


def _member(archive: zipfile.ZipFile, name: str, path: Path) -> bytes:
    return read_member(archive, name, _LIMITS[name], path)


def _plain_image(image: bytes) -> bytes:
    """Check that a database holds only a workspace's own tables.

    A view or a trigger is a program, which could run for ever.
    """
    workspace, listing = open_image(image), "SELECT type, name FROM sqlite_master ORDER BY name"
    if workspace.read(listing) != Workspace.in_memory().read(listing):
        raise WorkspaceError("The saved state is damaged (its tables are not a workspace's).")
    return workspace.image()
