"""Opening and creating workspaces. One that is refused is left untouched, and another is offered."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from anchorlab.ui.widgets.dialog import Dialog
from anchorlab.ui.widgets.file_dialogs import ask_for_file
from anchorlab.workspace.database import StorageError
from anchorlab.workspace.files import WorkspaceError, default_path, open_workspace

if TYPE_CHECKING:
    from anchorlab.ui.application.lab import Lab

_PATTERN = "Anchor Lab (*.sqlite);;* (*)"
_log = logging.getLogger(__name__)


def open_saved(lab: Lab, path: Path | None = None) -> bool:
    """Go to the saved conversations at `path`, or to those that were open last."""
    held = lab.workspace
    is_held = held is not None and (path is None or path.resolve() == held.path)
    workspace = None
    QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)  # a large file takes a moment
    try:
        workspace = held if held and is_held else open_workspace(path or default_path())
        lab.begin_saved(workspace)
    except (WorkspaceError, StorageError) as error:
        if workspace is not None and not is_held:
            workspace.close()
        _log.error("%s", error)
        _offer_another(lab, str(error))
        return False
    finally:
        QGuiApplication.restoreOverrideCursor()
    return True


def ask_to_open(lab: Lab) -> None:
    ask_for_file(lab.room, lab.look.gettext("Open a workspace"), _PATTERN, lambda path: _switch(lab, path))


def ask_to_create(lab: Lab) -> None:
    """A file that is there already is opened, never replaced."""
    title = lab.look.gettext("New workspace")
    ask_for_file(lab.room, title, _PATTERN, lambda path: _switch(lab, path), "workspace.sqlite", replaces=False)


def _switch(lab: Lab, path: Path) -> None:
    if open_saved(lab, path):
        lab.preferences.change(workspace=str(path.resolve()))


def _offer_another(lab: Lab, cause: str) -> None:
    _ = lab.look.gettext
    dialog = Dialog(lab.look, lab.room, "refused-workspace", _("That workspace cannot be opened"), cause)
    stay = _("Stay here") if lab.is_saved else _("Go on without saving")
    dialog.fill(
        [],
        dialog.button("stay", stay, dialog.reject, "quiet"),
        dialog.closing_button("open-workspace", _("Open another…"), lambda: ask_to_open(lab)),
        dialog.closing_button("new-workspace", _("New workspace…"), lambda: ask_to_create(lab), "primary"),
        width_px=560,
    )
    if not lab.session.world.surfaces:
        dialog.rejected.connect(lab.begin_clean)
    dialog.open()
