"""What a bug report says of itself, shown before it plays."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from anchorlab.clock import clock_text
from anchorlab.scenario.save.bundle import Bundle
from anchorlab.ui.widgets.dialog import Dialog, named, reading_box
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted


class ReportNote(Dialog):
    def __init__(self, look: Look, parent: QWidget, title: str, report: Bundle, go_on: Callable[[], object]) -> None:
        _, manifest = look.gettext, report.manifest
        about = dotted(_("Bug report"), f"Anchor Lab {manifest.version}", manifest.system)
        super().__init__(look, parent, "report-note-dialog", title, about)
        bookmarks = "\n".join(dotted(clock_text(each.at_ms), each.label) for each in manifest.bookmarks)
        paragraphs = report.scenario.about or _("It has no note."), manifest.findings, bookmarks, manifest.error
        text = named(reading_box(), "report-says", _("Note"))
        text.setPlainText("\n\n".join(filter(None, paragraphs)))
        play = self.closing_button("go-on", _("Go on"), go_on, "primary")
        self.fill([text], self.button("close", _("Close"), self.reject), play, width_px=640, height_px=380)
        play.setFocus()
