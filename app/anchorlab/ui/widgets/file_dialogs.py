"""Asking which file, and suggesting where a new one goes."""

import re
from collections.abc import Callable
from itertools import chain, count
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import (
    QFileDialog,
    QToolButton,
    QWidget,
)

from anchorlab.ui.theme import icon
from anchorlab.viewmodel.look import Look

_FILE_DIALOG_STYLE = """QHeaderView, QHeaderView::section { background: transparent; border: none; padding: 2px 4px; }
QToolButton { padding: 5px; }"""
_FILE_DIALOG_ICONS = {
    "backButton": "chevron-left",
    "forwardButton": "chevron-right",
    "toParentButton": "chevron-up",
    "newFolderButton": "plus",
    "listModeButton": "more",
    "detailModeButton": "list",
}


def _open(dialog: QFileDialog, parent: QWidget, then: Callable[[Path], object]) -> None:
    """Style the dialog and open it. Where the desktop offers none, Qt draws its own, with black icons."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setObjectName("file-dialog")
    dialog.setPalette(parent.window().palette())
    dialog.setStyleSheet(_FILE_DIALOG_STYLE)
    dialog.resize(720, 460)
    for button in dialog.findChildren(QToolButton):
        if name := _FILE_DIALOG_ICONS.get(button.objectName()):
            button.setIcon(icon(name, dialog.palette().windowText().color().name()))
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()


def ask_for_file(
    parent: QWidget, title: str, pattern: str, then: Callable[[Path], object], save_as: str = "", replaces: bool = True
) -> QFileDialog:
    dialog = QFileDialog(parent, title, filter=pattern)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
        dialog.setDefaultSuffix(Path(save_as).suffix)
        dialog.selectFile(save_as)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    _open(dialog, parent, then)
    return dialog


def ask_for_folder(parent: QWidget, title: str, start: Path, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, title, str(start))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    _open(dialog, parent, then)


def unused_path(folder: Path, title: str, usual: str, suffix: str) -> Path:
    stem = "-".join(re.findall(r"\w+", title.lower()))[:60].strip("-") or usual
    paths = (folder / f"{name}{suffix}" for name in chain([stem], (f"{stem}-{number}" for number in count(2))))
    return next(path for path in paths if not path.exists())


def ask_where(
    parent: QWidget, heading: str, folder: Path, title: str, suffix: str, then: Callable[[Path], object]
) -> None:
    path = unused_path(folder, title, "untitled", suffix)
    ask_for_file(parent, heading, f"*{suffix}", then, str(path)).setDefaultSuffix(suffix)


def save_as(
    look: Look,
    parent: QWidget,
    heading: str,
    folder: Path,
    title: str,
    suffix: str,
    write: Callable[[Path], object],
    tell: Callable[[str, str], object],
) -> None:
    """Ask where, write there, and tell how it went, with a tone."""
    _ = look.gettext

    def save(path: Path) -> None:
        try:
            write(path)
        except OSError as error:
            tell(_("It cannot be saved there: {cause}. Choose another place.").format(cause=error.strerror), "fault")
        else:
            tell(_("Saved {path}").format(path=path), "ok")

    ask_where(parent, heading, folder, title, suffix, save)


def documents_folder() -> Path:
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    return folder if folder.is_dir() else Path.home()
