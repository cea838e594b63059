"""The report: one offline HTML page, and beside it the manifest and images that `accept` reads."""

import shlex
from base64 import b64encode
from collections import Counter
from importlib.resources import files
from pathlib import Path

import msgspec
from jinja2 import Environment, StrictUndefined

from anchorlab.fileio import write_atomically
from anchorlab.testing.accept import MANIFEST, Candidate
from anchorlab.testing.files import ImageStore
from anchorlab.testing.results import Result, Settings, replay_command

# Failures come first, so they get this room. Later pictures are linked from images/, to keep the page quick to open.
EMBEDDED_BYTES = 24_000_000


class _Pictures:
    def __init__(self, store: ImageStore) -> None:
        self._store = store
        self._room_bytes = EMBEDDED_BYTES
        self.used: set[str] = set()

    def address(self, name: str) -> str:
        self.used.add(name)
        if self._room_bytes <= 0:
            return f"images/{name}"
        png = self._store.path(name).read_bytes()
        self._room_bytes -= len(png)
        return f"data:image/png;base64,{b64encode(png).decode()}"


def write_report(folder: Path, results: list[Result], orphans: list[str], settings: Settings) -> Path:
    store = ImageStore(folder)
    pictures = _Pictures(store)
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    source = files("anchorlab.resources") / "report"
    environment.filters["quoted"] = shlex.quote
    page = environment.from_string((source / "report.html").read_text("utf-8")).render(
        style=(source / "report.css").read_text("utf-8"),
        results=sorted(results, key=lambda result: result.passed),
        statuses=Counter(result.status for result in results),
        shots=[shot for result in results for shot in result.shots],
        orphans=orphans,
        folder=folder.as_posix(),
        picture=pictures.address,
        replay=lambda result: replay_command(result.case, settings),
    )
    candidates = [
        Candidate(result.case, Path(shot.baseline).parent.name, shot.name, shot.window, shot.actual)
        for result in results
        for shot in result.shots
        if shot.actual
    ]
    write_atomically(folder / MANIFEST, msgspec.json.format(msgspec.json.encode(candidates)))
    write_atomically(folder / "index.html", page.encode(errors="replace"))
    store.keep_only(pictures.used)
    return folder / "index.html"
