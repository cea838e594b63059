"""Making a bug report of a recorded run, with none of the saved conversations that the run left alone."""

import platform
from bisect import bisect_right
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from anchorlab.clock import clock_text
from anchorlab.protocol.values import Key
from anchorlab.realm.store import RealmStore
from anchorlab.runtime.store import END, RuntimeStore
from anchorlab.scenario.format import AnyStep, Scenario, ScenarioError, Wait, expand
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.save.bundle import STATE_BYTES, Bundle, Kept, Manifest, bundle_bytes, read_bundle
from anchorlab.scenario.save.findings import findings_text
from anchorlab.scenario.save.instructions import numbered_steps
from anchorlab.scenario.save.plain_waits import perform, with_plain_waits
from anchorlab.scenario.save.recorder import CannotRecord, TooLarge, as_written, header_of, replay
from anchorlab.scenario.save.story_archive import can_be_packed
from anchorlab.scenario.story.fields import find, replaced_at
from anchorlab.scenario.timetravel.bookmarks import Bookmark
from anchorlab.scenario.timetravel.recording import Recording
from anchorlab.scenario.timetravel.run_snapshot import Exact, Progress, RunSnapshot, exact_steps
from anchorlab.sim.conversations import conversations_in, keep_only
from anchorlab.sim.world import World
from anchorlab.surface.store import SurfaceStore
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted
from anchorlab.workspace.database import Workspace


class BugReport(Struct, frozen=True):
    bundle: Bundle  # its steps keep the run's exact timing
    plain_steps: list[AnyStep]  # those that a person is told, which come to the same state
    times_ms: list[int]  # of those that are not waits
    left_out: int = 0  # saved conversations

    def world_at(self, at_ms: int | None) -> World:
        """The replay at that instant, or else as far as it goes."""
        world = self.bundle.world()
        recording = Recording(world, self.bundle.start_state)
        with suppress(Exception):
            perform(world, [placed.step for placed in expand(self.bundle.scenario.steps)])
        return world if at_ms is None else recording.world_at(at_ms)

    def steps_text(self, look: Look) -> str:
        """The numbered steps, with each bookmark under the last thing that was done before it."""
        manifest, steps = self.bundle.manifest, self.plain_steps
        titles = {(kept.agent, kept.conversation): kept.title for kept in manifest.conversations}
        ends = [0, *(at + 1 for at, step in enumerate(steps) if not isinstance(step, Wait))]
        lines = numbered_steps(steps, look, titles)
        for bookmark in reversed(manifest.bookmarks):
            done = bisect_right(self.times_ms, bookmark.at_ms)
            later_s = (bookmark.at_ms - (self.times_ms[done - 1] if done else manifest.start_ms)) / 1000
            words = look.gettext("{seconds:.1f} s later, at {time}: {label}")
            line = words.format(seconds=later_s, time=clock_text(bookmark.at_ms), label=bookmark.label)
            lines.insert(len(numbered_steps(steps[: ends[done]], look, titles)), f"   - {line}")
        return "\n".join(lines)

    def words(self, look: Look, title: str, note: str, steps: str) -> str:
        """Plain text that is also Markdown."""
        _, manifest, scenario = look.gettext, self.bundle.manifest, self.bundle.scenario
        saved = [kept.title for kept in manifest.conversations if kept.saved_messages]
        sections = {
            "": "\n\n".join(filter(None, (title.strip(), manifest.findings))),
            _("What went wrong:"): "\n".join(filter(None, (note.strip(), _last_line(manifest.error)))),
            _("Saved conversations at the start:"): ", ".join(saved),
            _("Steps to reproduce:"): steps,
        }
        setting = dotted(
            f"Anchor Lab {manifest.version}",
            manifest.system,
            f"seed {scenario.seed}",
            "" if scenario.busy == "queue" else f"busy {scenario.busy}",
            "" if manifest.verified else _("a replay of these steps ends differently"),
        )
        return "\n\n".join([*(f"{head}\n{body}".strip() for head, body in sections.items() if body), setting]) + "\n"

    def content(self, look: Look, title: str, note: str, screenshots: dict[str, bytes]) -> bytes:
        """The file, which has been read back. Raises `CannotRecord`."""
        scenario = replace(self.bundle.scenario, title=title.strip(), about=note.strip())
        words = self.words(look, title, note, self.steps_text(look))
        try:
            content = bundle_bytes(replace(self.bundle, scenario=scenario), words, screenshots)
            read_bundle(Path("report"), content)
        except (ScenarioError, UnicodeError, OSError) as error:
            raise CannotRecord(getattr(error, "cause", error)) from error
        return content


def make_report(
    snapshot: RunSnapshot,
    look: Look,
    error: str = "",
    progress: Progress = lambda: None,
    bookmarks: Iterable[Bookmark] = (),
) -> BugReport:
    """Make a bug report of a run.

    A run that does not replay is still reported, as not verified. Raises `CannotRecord`.
    """
    exact = exact_steps(snapshot, progress)
    header = replace(header_of(snapshot), theme=look.theme, locale=look.locale, brand=look.brand)
    for address, _ in list(find(header, lambda value: isinstance(value, Path) and not can_be_packed(value))):
        header = replaced_at(header, address, None)  # a picture that is gone must not cost the report
    failures = [failure for _, failures in exact.failing for failure in failures]
    manifest = Manifest(
        version=version("anchorlab"),
        system=f"{platform.system()} {platform.machine()}",
        start_ms=snapshot.setup.start_ms,
        violation=snapshot.broken,
        findings=findings_text(failures, filter(None, [snapshot.violation]), snapshot.setup.flaws, look),
        bookmarks=tuple(sorted(bookmarks)),
        error=error.replace(str(Path.home()), "~"),
    )
    scenario = as_written(header, exact.steps)
    report = _holding(list(snapshot.scope), snapshot, manifest, scenario, exact, progress)
    if not report.bundle.manifest.verified and (unfinished := _unfinished(snapshot)):
        wider = _holding([*snapshot.scope, *unfinished], snapshot, manifest, scenario, exact, progress)
        report = wider if wider.bundle.manifest.verified else report
    if report.bundle.manifest.verified and not exact.raised:
        return replace(
            report, plain_steps=with_plain_waits(report.bundle.world(), exact.steps, snapshot.scope, progress)
        )
    return report


def _holding(
    keys: list[Key], snapshot: RunSnapshot, manifest: Manifest, scenario: Scenario, exact: Exact, progress: Progress
) -> BugReport:
    workspace = Workspace.in_memory(snapshot.start_state)
    left_out = sum(anchor.conversation not in keys for anchor in conversations_in(workspace))
    keep_only(workspace, keys)
    bundle = Bundle(manifest, scenario, snapshot.start_state and workspace.image())
    if len(bundle.start_state or b"") > STATE_BYTES:
        raise TooLarge
    world = bundle.world()
    if exact.raised:
        verified = Runner(replace(scenario, violates=manifest.violation), world=world).run().failure == "bug"
    else:
        verified = replay(snapshot, exact, scenario, world, progress) is not None
    kept = tuple(_kept(key, workspace, world) for key in keys)
    manifest = replace(manifest, verified=verified, conversations=kept)
    return BugReport(replace(bundle, manifest=manifest), exact.steps, exact.times_ms, left_out)


def _kept(key: Key, start: Workspace, end: World) -> Kept:
    head, newest = end.runtime_store.heads.get(*key), RuntimeStore(start).messages.before(key, END, 1)
    return Kept(*key, head.anchor.metadata.title if head else key[1], newest[0].position + 1 if newest else 0)


def _unfinished(snapshot: RunSnapshot) -> list[Key]:
    """Conversations that nobody opened, and whose saved work the run took up in the background."""
    workspace = Workspace.in_memory(snapshot.start_state)
    keys = [key for key, _ in RuntimeStore(workspace).messages.find(stored=False)]
    keys += [notice.conversation for notice in RealmStore(workspace).notices.rows()]
    for surface in dict.fromkeys(getattr(mark.step, "node", "") for mark in snapshot.marks):
        store = SurfaceStore(workspace, surface)
        keys += [held.conversation for held in (*store.choices[-1:], *store.outbox.values(), *store.refused.values())]
    return [key for key in dict.fromkeys(keys) if key not in snapshot.scope]


def _last_line(error: str) -> str:
    return error.strip().rpartition("\n")[2]
