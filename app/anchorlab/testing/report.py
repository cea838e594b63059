"""The report: one offline HTML page, and beside it the manifest and images that `accept` reads."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

import msgspec

from anchorlab.fileio import write_atomically
from anchorlab.own_app.scorecard import timeline_html
from anchorlab.scenario.mismatch import marked
from anchorlab.testing.accept import MANIFEST, Candidate
from anchorlab.testing.files import ImageStore
from anchorlab.testing.results import Result, Run, Settings, amending_command
from anchorlab.viewmodel.html_pages import png_address, templates
from anchorlab.viewmodel.theme import RESOURCES

# Failures come first, so they get this room. Later pictures are linked from images/, to keep the page quick to open.
EMBEDDED_BYTES = 24_000_000
RESULTS = "results.json"


class _Saved(msgspec.Struct):
    run: Run
    results: list[Result]
    orphans: list[str]


class _Pictures:
    def __init__(self, store: ImageStore) -> None:
        self._store = store
        self._room_bytes = EMBEDDED_BYTES
        self.used: set[str] = set()

    def address(self, name: str) -> str:
        self.used.add(name)
        path = self._store.path(name)
        if self._room_bytes <= 0 or not path.is_file():
            return f"images/{name}"
        png = path.read_bytes()
        self._room_bytes -= len(png)
        return png_address(png)


def write_unfinished_report(folder: Path, run: Run, cause: str, settings: Settings) -> None:
    """Replace an earlier run's page, which would pass for this one's. A report that is being amended stays."""
    if not settings.amend:
        write_report(folder, msgspec.structs.replace(run, error=cause), [], [], settings)


def _amended(folder: Path, new: _Saved) -> _Saved:
    """Return the folder's report with these results in place of their older ones."""
    with suppress(OSError, msgspec.DecodeError):
        old = msgspec.json.decode((folder / RESULTS).read_bytes(), type=_Saved)
        by_case = {result.case: result for result in (*old.results, *new.results)}
        return new if old.run.error else _Saved(old.run, list(by_case.values()), old.orphans)
    return new


def write_report(folder: Path, run: Run, results: list[Result], orphans: list[str], settings: Settings) -> Path:
    saved = _Saved(run, results, orphans)
    saved = _amended(folder, saved) if settings.amend else saved
    results, store = saved.results, ImageStore(folder)
    pictures = _Pictures(store)
    source = RESOURCES / "report"
    template = templates("report").get_template("report.html")
    page = template.render(
        script=(source / "report.js").read_text("utf-8"),
        run=saved.run,
        amended="" if saved.run is run else run.began,
        marked=marked,
        style=(source / "report.css").read_text("utf-8") + (RESOURCES / "own_app/timeline.css").read_text("utf-8"),
        timeline=timeline_html,
        results=sorted(results, key=lambda result: result.passed),
        statuses=Counter(result.status for result in results),
        shots=[shot for result in results for shot in result.shots],
        orphans=saved.orphans,
        folder=folder.as_posix(),
        picture=pictures.address,
        replay=lambda result: amending_command(result.case, settings),
    )
    candidates = [
        Candidate(result.case, Path(shot.baseline).parent.name, shot.name, shot.window, shot.actual)
        for result in results
        for shot in result.shots
        if shot.actual
    ]
    write_atomically(folder / MANIFEST, msgspec.json.format(msgspec.json.encode(candidates)))
    write_atomically(folder / RESULTS, msgspec.json.encode(saved))
    write_atomically(folder / "index.html", page.encode(errors="replace"))
    store.keep_only(pictures.used)
    return folder / "index.html"
