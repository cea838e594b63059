"""Which commands each menu lists, and in what order."""

from PySide6.QtWidgets import QMenu

from anchorlab.ui.commands import Commands
from anchorlab.viewmodel.look import Look

# "-" is a separator, and ">name" a submenu.
MENUS = {
    "menu": (
        "own-app - stories new-story edit-story open recent-runs "
        "- >cases >run >workspace >look - phone model - tile quit"
    ),
    "save": "save-scenario save-bug-report export",
    "cases": "checklist example-checklist",
    "run": "pause step triggers heal-all - frames bookmark invariants "
    "- clean-run flaws previous-run - add-check present",
    "workspace": "saved recent-runs conversations - open-workspace new-workspace",
    "look": "dark light - en zh - audience natural-voice - agents brand reset-appearance",
}


def fill_menu(menu: QMenu, name: str, commands: Commands, look: Look) -> None:
    _ = look.gettext
    titles = {"cases": _("Checklist"), "run": _("Run"), "workspace": _("Workspace"), "look": _("Look")}
    for entry in MENUS[name].split():
        if entry == "-":
            menu.addSeparator()
        elif entry.startswith(">"):
            fill_menu(menu.addMenu(titles[entry[1:]]), entry[1:], commands, look)
        else:
            menu.addAction(commands[entry])
