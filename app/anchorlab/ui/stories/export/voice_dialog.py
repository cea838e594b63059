"""Downloads a natural voice, when the user asks for one."""

from PySide6.QtCore import QProcess, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit, QWidget

from anchorlab.ui.stories.export.process import LAB_COMMAND
from anchorlab.ui.surfaces.avatar.natural_voice import NaturalVoice
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import STRETCH, Label, row
from anchorlab.ui.widgets.dialog import Dialog, field
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Badge
from anchorlab.voice import voices


class VoiceDialog(Dialog):
    downloaded = Signal()

    def __init__(self, look: Look, parent: QWidget) -> None:
        _ = look.gettext
        about = _("The avatar can speak with a Piper voice, live and in clips. It runs on this computer.")
        super().__init__(look, parent, "voice-dialog", _("A natural voice"), about)
        self._name = QLineEdit(voices.USUAL_VOICES[look.locale])
        self._status = Pill(look, name="status", flat=True)
        self._process = QProcess(self)
        self._process.finished.connect(self._end)
        self._download = self.button("download-voice", _("Download"), self._start, "primary")
        licence = self.button("voice-licence", _("Its licence"), self._show_licence)
        source = _("It is fetched from Hugging Face, and takes 60 to 120 MB. Each voice has a licence of its own.")
        body = (
            field(_("Voice"), "voice-name", self._name, licence),
            Label(source, "small", wrap=True),
            row(self._status, STRETCH),
        )
        self.fill(body, self.button("close", _("Close"), self.reject), self._download, width_px=520)
        self._draw_installed()
        if not voices.has_engine():
            self._download.setEnabled(False)
            self.refuse(_("Piper is not installed. Install it with: {command}").format(command=voices.INSTALL_HINT))

    def _draw_installed(self) -> None:
        names = ", ".join(model.stem for model in voices.installed_voices())
        installed = self.look.gettext("Installed: {names}").format(names=names)
        self._status.draw(Badge(installed, "ok", "check") if names else None)

    def _show_licence(self) -> None:
        try:
            QDesktopServices.openUrl(QUrl(voices.card_address(self._name.text().strip())))
        except voices.VoiceError as error:
            self.refuse(str(error))

    def _start(self) -> None:
        self._download.setEnabled(False)
        self.refuse("")
        self._status.draw(Badge(self.look.gettext("Downloading…"), "muted", "clock"))
        name = self._name.text().strip() or self.look.locale
        self._process.start(LAB_COMMAND[0], [*LAB_COMMAND[1:], "voice", "--", name])

    def _end(self, code: int) -> None:
        self._download.setEnabled(True)
        self._draw_installed()
        if code:
            said = bytes(self._process.readAllStandardError().data()).decode(errors="replace").strip()
            self.refuse(said.rpartition("\n")[2])
            return
        if self.look.audible:
            NaturalVoice.shared().look_for_voices()
        self.downloaded.emit()

    def done(self, result: int) -> None:
        self._process.blockSignals(True)
        self._process.kill()
        self._process.waitForFinished()
        super().done(result)
