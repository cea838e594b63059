"""Asking which app to test."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit, QWidget

from anchorlab.own_app.consent import full_address, is_remote
from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.privacy import public_address
from anchorlab.scenario.app import App
from anchorlab.scenario.files import is_app_file
from anchorlab.scenario.format import Scenario, ScenarioError
from anchorlab.scenario.save.bundle import read_playable
from anchorlab.scenario.yaml_io.reader import read_app
from anchorlab.ui.widgets.basic import Label
from anchorlab.ui.widgets.check_box import CheckBox
from anchorlab.ui.widgets.dialog import Dialog, confirm, field, reading_box
from anchorlab.ui.widgets.file_dialogs import ask_for_file, ask_for_folder, documents_folder
from anchorlab.viewmodel.look import Look

OpenApp = Callable[[App, Scenario | None], object]


class OpenAppDialog(Dialog):
    """Asks for an app's address and command.

    A file only fills the form in. Its command runs when the person, who can read it there, presses Open.
    """

    def __init__(self, look: Look, parent: QWidget, app: App, open_app: OpenApp, example: Callable[[], object]) -> None:
        _ = look.gettext
        about = _("Put any web chat app, unchanged, under the lab's faults.")
        super().__init__(look, parent, "own-app", _("Test your own app"), about)
        self._open_app = open_app
        self._scenario: Scenario | None = None
        self._address = QLineEdit(placeholderText="http://localhost:3000")
        self._start, self._folder = reading_box(), QLineEdit()
        self._start.setReadOnly(False)
        self._start.setPlaceholderText("npm run dev")
        self._start.setFixedHeight(64)
        self._own_model = CheckBox(look, "own-model", _("Keep the app's real model (faults by hand only)"), False)
        self._hint = Label(role="small", wrap=True, name="model-hint")
        self._show(app)
        choose = self.button("choose-folder", _("Choose…"), self._choose_folder)
        body = (
            field(_("Address of the chat page"), "address", self._address),
            field(_("Command that starts it, if it is not running"), "start", self._start),
            field(_("Folder to run it in"), "folder", self._folder, choose),
            self._own_model,
            self._hint,
        )
        leading = (
            self.button("open-file", _("Open a file…"), self._choose_file, "quiet"),
            self.closing_button("example", _("Try the example"), example, "quiet"),
        )
        go = self.button("open", _("Open"), self._submit, "primary")
        self.fill(body, self.cancel_button(), go, leading=leading, width_px=560)

    def load(self, path: Path) -> None:
        """An app file, or a scenario or bug report to replay."""
        try:
            scenario = None if is_app_file(path) else read_playable(path, as_test=True).scenario
            app = scenario.app if scenario else read_app(path)
        except ScenarioError as error:
            return self.refuse(str(error))
        if app is None:
            return self.refuse(self.look.gettext("This scenario is for the simulator: it has no `app:`."))
        self._scenario = scenario
        self._show(app)
        return self.refuse(self.look.gettext("Read the command first: Open runs it.") if app.start else "", "pending")

    def _show(self, app: App) -> None:
        self._app, root = app, f"http://127.0.0.1:{app.model_port}"
        self._address.setText(app.address)
        self._start.setPlainText(app.start)
        self._folder.setText(app.folder)
        self._own_model.setChecked(app.own_model)
        hint = self.look.gettext(
            "The command is pointed at the stand-in model. An app that is running needs {settings}"
        )
        self._hint.setText(hint.format(settings=f"OPENAI_BASE_URL={root}/v1 / ANTHROPIC_BASE_URL={root}"))

    def _choose_file(self) -> None:
        ask_for_file(self, self.look.gettext("Open a file…"), "*.yaml *.yml *.zip", self.load)

    def _choose_folder(self) -> None:
        title = self.look.gettext("Folder to run it in")
        ask_for_folder(self, title, documents_folder(), lambda path: self._folder.setText(str(path)))

    def _submit(self) -> None:
        _ = self.look.gettext
        try:
            address = full_address(self._address.text())
        except CannotTry:
            return self.refuse(_("Give a web address, such as http://localhost:3000."))
        typed = {"start": self._start.toPlainText().strip(), "folder": self._folder.text().strip()}
        app = replace(self._app, address=address, own_model=self._own_model.isChecked(), **typed)

        def proceed() -> None:
            self.accept()
            self._open_app(app, self._scenario)

        if not is_remote(app):
            return proceed()
        about = _("{address} is not on this machine, and the lab would send it messages.")
        title = _("Test an app elsewhere?")
        return confirm(self.look, self, title, about.format(address=public_address(address)), _("Open"), proceed)
