"""Opening and creating workspaces. One that is refused is left untouched, and another is offered."""

import logging
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from anchorlab.ui.application.conversations_dialog import ConversationsDialog
from anchorlab.ui.application.lab import Lab
from anchorlab.ui.commands import Command
from anchorlab.ui.widgets.dialog import Dialog
from anchorlab.ui.widgets.file_dialogs import ask_for_file
from anchorlab.workspace.database import StorageError
from anchorlab.workspace.files import WorkspaceError, default_path, open_workspace

_PATTERN = "Anchor Lab (*.sqlite);;* (*)"
_log = logging.getLogger(__name__)


class Workspaces:
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        lab.commands.add(self._commands)

    def _commands(self) -> list[Command]:
        lab = self._lab
        _ = lab.look.gettext
        return [
            Command("saved", _("Back to the saved conversations"), self.open, is_enabled=not lab.run.is_saved),
            Command("conversations", _("Rename, export or delete a conversation…"), self._show_conversations),
            Command("open-workspace", _("Open a workspace…"), self._ask_to_open),
            Command("new-workspace", _("New workspace…"), self._ask_to_create),
        ]

    def open(self, path: Path | None = None) -> bool:
        """Go to the saved conversations at `path`, or to those that were open last. False if they are refused."""
        held = self._lab.workspace
        is_held = held is not None and (path is None or path.resolve() == held.path)
        workspace = None
        QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)  # a large file takes a moment
        try:
            workspace = held if held and is_held else open_workspace(path or default_path())
            self._lab.begin_saved(workspace)
        except (WorkspaceError, StorageError) as error:
            if workspace is not None and not is_held:
                workspace.close()
            _log.error("%s", error)
            self._offer_another(str(error))
            return False
        finally:
            QGuiApplication.restoreOverrideCursor()
        return True

    def _show_conversations(self) -> None:
        lab = self._lab
        if (lab.workspace or self.open()) and lab.workspace:
            dialog = ConversationsDialog(lab, lab.workspace)
            dialog.deleted_from_file.connect(lab.deleted_from_file)
            dialog.open()

    def _ask_to_open(self) -> None:
        lab = self._lab
        ask_for_file(lab.window, lab.look.gettext("Open a workspace"), _PATTERN, self._switch)

    def _ask_to_create(self) -> None:
        """Ask where to create a workspace. A file that is there already is opened, never replaced."""
        lab = self._lab
        title = lab.look.gettext("New workspace")
        ask_for_file(lab.window, title, _PATTERN, self._switch, "workspace.sqlite", replaces=False)

    def _switch(self, path: Path) -> None:
        if self.open(path):
            self._lab.preferences.change(workspace=str(path.resolve()))

    def _offer_another(self, cause: str) -> None:
        lab = self._lab
        _, world = lab.look.gettext, lab.session.world
        dialog = Dialog(lab.look, lab.window, "refused-workspace", _("That workspace cannot be opened"), cause)
        stay = _("Stay here") if lab.run.is_saved else _("Go on without saving")
        dialog.fill(
            [],
            dialog.button("stay", stay, dialog.reject, "quiet"),
            dialog.closing_button("open-workspace", _("Open another…"), self._ask_to_open),
            dialog.closing_button("new-workspace", _("New workspace…"), self._ask_to_create, "primary"),
            width_px=560,
        )
        if not world.surfaces:
            dialog.rejected.connect(lab.begin_clean)
        dialog.open()
