"""The dialog that exports a story, or the run so far."""

from os.path import lexists
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QProgressBar, QWidget

from anchorlab.scenario.format import Scenario, ScenarioError
from anchorlab.scenario.save.bundle import read_playable
from anchorlab.scenario.save.recorder import record_scenario
from anchorlab.scenario.timetravel.run_snapshot import Progress, RunSnapshot
from anchorlab.scenario.yaml_io.writer import write_scenario
from anchorlab.ui.job import Job
from anchorlab.ui.stories.export.choices import ExportChoices
from anchorlab.ui.stories.export.process import Exporting
from anchorlab.ui.widgets.badge import Banner, Pill
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, column, row
from anchorlab.ui.widgets.dialog import Dialog, field
from anchorlab.ui.widgets.file_dialogs import ask_for_file, unused_path
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.formats import FORMATS
from anchorlab.viewmodel.view import Badge


class ExportDialog(Dialog):
    """Asks what to export, and shows the progress. It is not modal, so the demo can go on meanwhile."""

    def __init__(
        self,
        look: Look,
        parent: QWidget,
        source: Path | RunSnapshot,
        title: str,
        folder: Path,
        brand_file: str,
        aspect: str = "16:9",
    ) -> None:
        _ = look.gettext
        about = _("It shows what presenter mode shows, with captions, and with no frame dropped.")
        super().__init__(look, parent, "export-dialog", _("Export “{title}”").format(title=title), about)
        self._source, self._brand_file = source, brand_file
        self._work: Exporting | Job | None = None
        self._scratch: TemporaryDirectory[str] | None = None
        self._may_replace: Path | None = None
        self._abouts = {
            ".mp4": _("1080p H.264 video, for slides and calls."),
            ".gif": _("A small looping picture, for chats and documents."),
            ".html": _("One file that plays beat by beat, on a phone too, and prints as a storyboard."),
        }
        self.kinds, self._group = self._kind_buttons(), QButtonGroup(self)
        for button in self.kinds.values():
            self._group.addButton(button)
        self.choices = ExportChoices(look, _scenario_at(source), aspect)
        self.about_kind = Label(role="small", name="about-kind")
        first = next(suffix for suffix, kind in FORMATS.items() if kind.is_available)
        self.path = QLineEdit(str(unused_path(folder, title, "story", first)))
        self.path.textChanged.connect(self._draw)
        self.choose = self.button("choose-file", _("Choose…"), self._choose)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setObjectName("progress")
        self.bar.setAccessibleName(_("Export"))
        self.status, self.failure = Pill(look, name="status", flat=True), Banner(look, name="export-failure")
        self.show_file = self.button("show-file", _("Open"), lambda: _launch(self.output), "small")
        self.show_folder = self.button(
            "show-folder", _("Open its folder"), lambda: _launch(self.output.parent), "small"
        )
        self.cancel = self.button("cancel", _("Close"), self.reject)
        self.start = self.button("start-export", _("Export"), self._start, "primary")
        outcome = row(self.status, STRETCH, self.show_file, self.show_folder)
        outcome.addStrut(26)
        body = (
            column(row(*self.kinds.values()), self.about_kind, spacing=6),
            self.choices,
            field(_("File"), "export-path", self.path, self.choose),
            column(self.bar, outcome, self.failure),
        )
        self.fill(body, self.cancel, self.start, width_px=560)
        self._draw()

    @property
    def output(self) -> Path:
        text = self.path.text().strip()
        return Path.home() / text.removeprefix("~/")  # an absolute path stays as it is

    def _kind_buttons(self) -> dict[str, Button]:
        _, buttons = self.look.gettext, {}
        for suffix, label, icon in (
            (".mp4", _("Clip"), "play"),
            (".gif", "GIF", "retry"),
            (".html", _("Web page"), "globe"),
        ):
            button = buttons[suffix] = Button(self.look, f"kind-{suffix[1:]}", label, icon)
            button.setCheckable(True)
            button.setAutoDefault(False)
            button.setMinimumHeight(40)
            button.clicked.connect(lambda _checked=False, suffix=suffix: self._choose_kind(suffix))
        return buttons

    def _choose_kind(self, suffix: str) -> None:
        text, old = self.path.text().strip(), self.output.suffix
        self.path.setText((text.removesuffix(old) if old.lower() in FORMATS else text) + suffix)

    def _choose(self) -> None:
        def choose(path: Path) -> None:
            self.path.setText(str(path))
            self._may_replace = path  # the file dialog has asked

        ask_for_file(self, self.windowTitle(), f"*{self.output.suffix}", choose, str(self.output))

    def _draw(self, *, done: bool = False) -> None:
        _, suffix, is_busy = self.look.gettext, self.output.suffix.lower(), self._work is not None
        if suffix in self.kinds:
            self.kinds[suffix].setChecked(True)
        self.about_kind.setText(self._abouts.get(suffix, _("End the name in .mp4, .gif or .html.")))
        for control in (*self.kinds.values(), self.choices, self.path, self.choose, self.start):
            control.setEnabled(not is_busy)
        self.choices.fit_to(suffix)
        self.start.relabel(_("Export"))
        self.cancel.relabel(_("Cancel") if is_busy else _("Close"))
        self.show_file.setVisible(done)
        self.show_folder.setVisible(done)
        self.failure.draw(None)
        self.bar.setValue(100 * done)
        self.status.draw(Badge(_("Saved {name}").format(name=self.output.name), "ok", "check") if done else None)

    def _start(self) -> None:
        _, output, source = self.look.gettext, self.output, self._source
        if lexists(output) and output != self._may_replace:
            self._may_replace = output
            self._draw()
            self.status.draw(Badge(_("That file exists already."), "pending", "warning"))
            self.start.relabel(_("Replace it"))
        elif isinstance(source, Path):
            self._write_clip(source)
        else:
            self._work = Job(
                lambda progress: self._write_down(source, progress), self._write_clip, self._fail_to_record
            )
            self._draw()
            self._show_progress(0)

    def _write_down(self, snapshot: RunSnapshot, progress: Progress) -> Path:
        self._scratch = self._scratch or TemporaryDirectory()
        path = Path(self._scratch.name, "run.yaml")
        write_scenario(record_scenario(snapshot, progress), path)
        return path

    def _fail_to_record(self, error: Exception) -> None:
        _ = self.look.gettext
        self._end(_("This run cannot be written down as a story. Save a bug report, open it, and export that."))

    def _write_clip(self, story: Path) -> None:
        self._work = exporting = Exporting(story, self.output, self.look, self._brand_file, self.choices.options)
        exporting.progressed.connect(self._show_progress)
        exporting.ended.connect(self._end)
        exporting.setParent(self)  # it outlasts its last signal
        self._draw()
        self._show_progress(0)
        self.cancel.setFocus()

    def _show_progress(self, percent: int) -> None:
        self.bar.setValue(percent)
        self.status.draw(Badge(self.look.gettext("Filming… {percent}%").format(percent=percent), "muted", "clock"))

    def _end(self, cause: str) -> None:
        self._work = self._may_replace = None
        self._draw(done=not cause)
        self.failure.draw(Badge(cause, "fault", "warning") if cause else None)
        self.adjustSize()

    def reject(self) -> None:
        """Close the dialog. While it works, this cancels the work and the dialog stays."""
        if self._work is None:
            super().reject()
            return
        self._work.cancel()
        self._work = None
        self._draw()
        self.status.draw(Badge(self.look.gettext("Cancelled. Nothing was written."), "muted", "stop"))

    def done(self, result: int) -> None:
        if self._work is not None:
            self._work.cancel()
        if self._scratch is not None:
            self._scratch.cleanup()
        super().done(result)


def _scenario_at(source: Path | RunSnapshot) -> Scenario | None:
    try:
        return read_playable(source).scenario if isinstance(source, Path) else None
    except ScenarioError:  # the export itself says what is wrong
        return None


def _launch(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
