"""The dialog that shows all that a bug report would hold, and saves it."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QWidget

from anchorlab.fileio import write_atomically
from anchorlab.scenario.save.bug_report import BugReport, make_report
from anchorlab.scenario.save.bundle import SUFFIX
from anchorlab.scenario.timetravel.bookmarks import Bookmark
from anchorlab.scenario.timetravel.live_run import LiveRun
from anchorlab.scenario.timetravel.run_snapshot import Progress, snapshot_of
from anchorlab.sim.session import Session
from anchorlab.sim.world import World
from anchorlab.ui.recording.saving_dialog import SavingDialog
from anchorlab.ui.surfaces.windows import SurfaceWindows, keep_off_screen
from anchorlab.ui.widgets.basic import Button, Label, column, row
from anchorlab.ui.widgets.check_box import CheckBox
from anchorlab.ui.widgets.dialog import field, reading_box
from anchorlab.ui.widgets.file_dialogs import ask_where
from anchorlab.ui.widgets.pictures import encoded
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.recording.report_contents import held_lines, left_out_text
from anchorlab.viewmodel.view import Badge

Pictures = dict[str, QImage]

_COLUMN_PX, _THUMBNAIL_PX = 380, 70
_SHOWN_CHARACTERS = 20_000


class ReportDialog(SavingDialog):
    def __init__(
        self,
        look: Look,
        run: LiveRun,
        error: str,
        on_screen: Callable[[], Pictures],
        folder: Path,
        parent: QWidget,
    ) -> None:
        _ = look.gettext
        about = _("One file that replays this run on any computer. Nothing is sent anywhere.")
        super().__init__(look, parent, "report-dialog", _("Save bug report"), about, folder)
        self._on_screen, self._pictures = on_screen, Pictures()
        self._report: BugReport | None = None
        self._steps = ""
        self.note = QPlainTextEdit(
            tabChangesFocus=True, placeholderText=_("What did you see, and what did you expect?")
        )
        self.held, self.words = reading_box(), reading_box()
        self.held.setFixedHeight(76)
        self.left_out = Label(role="small", wrap=True, name="left-out")
        self.with_pictures, self.thumbnails = CheckBox(look, "with-screenshots", _("Add screenshots"), True), QLabel()
        self.thumbnails.setObjectName("thumbnails")
        self.thumbnails.setFixedSize(_COLUMN_PX, _THUMBNAIL_PX)
        self.copy = Button(look, "copy-steps", _("Copy steps"), "copy")
        self.copy.setEnabled(False)
        left = column(
            field(_("Title"), "report-title", self.title),
            field(_("What went wrong"), "report-note", self.note),
            column(field(_("Conversations in this report"), "report-held", self.held), self.left_out, spacing=4),
            column(self.with_pictures, self.thumbnails, spacing=4),
            spacing=12,
        )
        body = row(left, field(_("For your tracker"), "report-words", self.words), spacing=18)
        body.setStretch(1, 1)
        self.lay_out(body, self.copy, 920, 600)
        self.title.textChanged.connect(self._show_words)
        self.note.textChanged.connect(self._show_words)
        self.with_pictures.toggled.connect(self.thumbnails.setEnabled)
        self.copy.clicked.connect(self._copy)
        self.save.clicked.connect(self._ask_where)

        snapshot, bookmarks = snapshot_of(run.recording, look), run.bookmarks
        rewound_ms = run.past.world.clock.now_ms if run.past else None
        if rewound_ms is not None:
            bookmarks += (Bookmark(rewound_ms, _("The report was saved while rewound to this instant.")),)

        def prepare(progress: Progress) -> tuple[BugReport, World | None]:
            report = make_report(snapshot, look, error, progress, bookmarks)
            return report, report.world_at(rewound_ms) if report.left_out else None

        self.work(_("Replaying the run…"), prepare, self._show)

    def prefill(self, title: str, note: str) -> None:
        self.title.setText(title)
        self.note.setPlainText(note)

    def has_edits(self) -> bool:
        return super().has_edits() or self.note.document().isModified()

    def _show(self, prepared: tuple[BugReport, World | None]) -> None:
        _ = self.look.gettext
        report, replayed = prepared
        self._report, self._steps, manifest = report, report.steps_text(self.look), report.bundle.manifest
        held = [(kept.title, kept.agent, kept.saved_messages) for kept in manifest.conversations]
        self.held.setPlainText("\n".join(held_lines(held, self.look)))
        self.left_out.setText(left_out_text(report.left_out, self.look))
        self.copy.setEnabled(True)
        self._show_words()
        if manifest.verified:
            self.verdict.draw(Badge(_("Replays to the same state"), "ok", "check"))
        else:
            self.verdict.draw(Badge(_("The replay ends differently, and the report says so"), "pending", "warning"))
        self.repaint()
        with suppress(Exception):  # the bug may be a window that cannot be drawn
            self._pictures = self._on_screen() if replayed is None else _pictures_of(replayed, self.look)
        self.thumbnails.setPixmap(_side_by_side(self._pictures))
        self.with_pictures.setChecked(bool(self._pictures))
        self.with_pictures.setEnabled(bool(self._pictures))

    def _text(self, steps: str) -> str:
        assert self._report is not None
        return self._report.words(self.look, self.title.text(), self.note.toPlainText(), steps)

    def _show_words(self) -> None:
        if self._report is not None:
            steps, place = self._steps, self.words.verticalScrollBar().value()
            shown = steps if len(steps) <= _SHOWN_CHARACTERS else f"{steps[:_SHOWN_CHARACTERS]}\n…"
            self.words.setPlainText(self._text(shown))
            self.words.verticalScrollBar().setValue(place)
            self.copy.relabel(self.look.gettext("Copy steps"), "copy")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._text(self._steps))
        self.copy.relabel(self.look.gettext("Copied"), "check", "ok")

    def _ask_where(self) -> None:
        ask_where(self, self.windowTitle(), self.folder, self.title.text(), SUFFIX, self._write)

    def _write(self, path: Path) -> None:
        assert self._report is not None
        report, look, title, note = self._report, self.look, self.title.text(), self.note.toPlainText()
        pictures = self._pictures if self.with_pictures.isChecked() else {}

        def write(progress: Progress) -> None:
            content = report.content(
                look, title, note, {name: encoded(image, "PNG") for name, image in pictures.items()}
            )
            progress()
            write_atomically(path, content)

        self.work(look.gettext("Saving…"), write, lambda nothing: self.finish_with(path))


def _pictures_of(world: World, look: Look) -> Pictures:
    """Take pictures of windows that are made for the report.

    The real windows list every saved conversation. These know only the report's.
    """
    surface_windows = SurfaceWindows(
        Session(world), Look(look.theme, look.locale, look.brand, look.audience), keep_off_screen, live=False
    )
    try:
        return surface_windows.pictures()
    finally:
        surface_windows.close()


def _side_by_side(pictures: Pictures) -> QPixmap:
    strip = QPixmap(2 * _COLUMN_PX, 2 * _THUMBNAIL_PX)
    strip.fill(Qt.GlobalColor.transparent)
    images, gap_px, left_px = [image for image in pictures.values() if not image.isNull()], 12, 0
    room_px = max(len(images), strip.width() - gap_px * (len(images) - 1))
    height_px = min(strip.height(), int(room_px / (sum(image.width() / image.height() for image in images) or 1)))
    with QPainter(strip) as painter:
        painter.setPen(Qt.GlobalColor.gray)
        for image in images:
            small = image.scaledToHeight(max(1, height_px), Qt.TransformationMode.SmoothTransformation)
            small.setDevicePixelRatio(1)
            painter.drawImage(left_px, 0, small)
            painter.drawRect(left_px, 0, small.width() - 1, small.height() - 1)
            left_px += small.width() + gap_px
    strip.setDevicePixelRatio(2)
    return strip
