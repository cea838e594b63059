"""Naming the instant on screen, or changing the name that it has."""

from PySide6.QtWidgets import QLineEdit, QWidget

from anchorlab.clock import clock_text
from anchorlab.scenario.timetravel.live_run import LiveRun
from anchorlab.ui.widgets.dialog import Dialog, field
from anchorlab.viewmodel.look import Look


class BookmarkDialog(Dialog):
    def __init__(self, look: Look, parent: QWidget, run: LiveRun) -> None:
        _ = look.gettext
        run.shown.catch_up()
        at_ms, here = run.shown.world.clock.now_ms, run.bookmark_here
        about = _("It marks {time} on the timeline and in a bug report.").format(time=clock_text(at_ms))
        super().__init__(look, parent, "bookmark-dialog", _("Bookmark"), about)
        label = QLineEdit(here.label if here else "", maxLength=200)
        label.selectAll()
        remove = self.closing_button("remove-bookmark", _("Remove"), lambda: run.set_bookmark(at_ms, ""))
        save = self.closing_button(
            "save-bookmark",
            _("Save"),
            lambda: run.set_bookmark(at_ms, label.text().strip() or _("Bookmark")),
            "primary",
        )
        body = field(_("What happens here"), "bookmark-label", label)
        self.fill([body], self.cancel_button(), save, leading=[remove] if here else [])
        label.setFocus()
