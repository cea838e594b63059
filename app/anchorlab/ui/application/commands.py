"""The one table of commands that feeds the toolbar, the menus and the shortcuts."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QMenu

from anchorlab.ui.application import appearance, workspaces
from anchorlab.ui.application.conversations_dialog import ConversationsDialog
from anchorlab.ui.control_room.dialogs.clean_run import CleanRunDialog
from anchorlab.ui.control_room.dialogs.invariants import InvariantsDialog
from anchorlab.ui.control_room.dialogs.trigger import TriggerDialog
from anchorlab.ui.widgets.file_dialogs import ask_for_file
from anchorlab.ui.widgets.menus import add_item, keys_text
from anchorlab.viewmodel.control_room.faults import heal_all

if TYPE_CHECKING:
    from anchorlab.ui.application.lab import Lab


class Command(NamedTuple):
    label: str
    run: Callable[[], object]
    keys: str = ""  # these work in every window
    is_on: bool = False
    is_offered: bool = True


_MENUS = {
    "menu": "stories open steps - >cases >run >workspace >look - phone model - tile quit",
    "save": "save-scenario save-bug-report export",
    "cases": "checklist example-checklist",
    "run": "pause step triggers heal-all invariants - clean-run flaws previous-run - add-check present",
    "workspace": "saved conversations - open-workspace new-workspace",
    "look": "dark light - en zh - audience - agents brand reset-appearance",
}


def commands(lab: Lab) -> dict[str, Command]:
    look, room, _ = lab.look, lab.room, lab.look.gettext

    def open_file() -> None:
        ask_for_file(room, _("Play a scenario or a bug report"), "", lambda path: lab.story_controller.play(path))

    def show_conversations() -> None:
        if (lab.workspace or workspaces.open_saved(lab)) and lab.workspace:
            ConversationsDialog(lab, lab.workspace).open()

    def show_invariants() -> None:
        InvariantsDialog(look, room, lab.session.world.monitor.violations, lab.go_to).open()

    def show_triggers() -> None:
        TriggerDialog(look, room, lab.run, room.node, room.faults.options).open()

    def choose_flaws() -> None:
        CleanRunDialog(look, room, lab.clean_setup, lab.begin_clean).open()

    def choice(label: str, name: str, value: object) -> Command:
        return Command(label, lambda: appearance.choose_look(lab, **{name: value}), is_on=getattr(look, name) == value)

    audience = choice(_("Hide the technical labels"), "audience", not look.audience)
    return {
        "stories": Command(_("Stories…"), lambda: lab.story_controller.browse(), "F2"),
        "open": Command(_("Play a scenario or a bug report…"), open_file, "Ctrl+O"),
        "steps": Command(_("Show the story's steps"), lambda: lab.story_controller.show_steps()),
        "present": Command(_("Present"), lambda: lab.story_controller.present(), "F5"),
        "export": Command(_("Export a clip…"), lambda: lab.story_controller.export()),
        "checklist": Command(_("Open a folder of cases…"), lambda: lab.run_saver.open_checklist()),
        "example-checklist": Command(_("Try the example cases"), lambda: lab.run_saver.open_example_checklist()),
        "add-check": Command(_("Add check"), lambda: lab.run_saver.add_check(), "F9"),
        "save-scenario": Command(_("Save scenario…"), lambda: lab.run_saver.save_scenario(), "Ctrl+S"),
        "save-bug-report": Command(_("Save bug report…"), lambda: lab.run_saver.save_bug_report(), "Ctrl+Shift+S"),
        "pause": Command(_("Pause or play"), lab.toggle_pause, "F6"),
        "step": Command(_("Step"), lambda: lab.run.step(), "F7"),
        "heal-all": Command(_("Heal all"), lambda: lab.apply(heal_all(room.world)), "F8"),
        "triggers": Command(_("Set a trigger…"), show_triggers),
        "invariants": Command(_("Invariants…"), show_invariants),
        "continue-from-here": Command(_("Continue from here"), lab.continue_from_here),
        "clean-run": Command(_("New clean run"), lab.begin_clean, "Ctrl+Shift+N"),
        "flaws": Command(_("New clean run with flaws, a policy or a seed…"), choose_flaws),
        "previous-run": Command(_("Back to the previous run"), lab.return_to_previous, is_offered=lab.has_previous),
        "saved": Command(
            _("Back to the saved conversations"), lambda: workspaces.open_saved(lab), is_offered=not lab.is_saved
        ),
        "conversations": Command(_("Rename, export or delete a conversation…"), show_conversations),
        "open-workspace": Command(_("Open a workspace…"), lambda: workspaces.ask_to_open(lab)),
        "new-workspace": Command(_("New workspace…"), lambda: workspaces.ask_to_create(lab)),
        "dark": choice(_("Dark"), "theme", "dark"),
        "light": choice(_("Light"), "theme", "light"),
        "en": choice("English", "locale", "en"),
        "zh": choice("简体中文", "locale", "zh"),
        "audience": audience._replace(is_on=look.audience),
        "agents": Command(_("Load your own agents…"), lambda: appearance.ask_for_agents(lab)),
        "brand": Command(_("Load your own brand…"), lambda: appearance.ask_for_brand(lab)),
        "reset-appearance": Command(
            _("Use the built-in agents and look"),
            lambda: appearance.reset_appearance(lab),
            is_offered=bool(lab.preferences.agents or lab.preferences.brand),
        ),
        "phone": Command(_("Open on my phone…"), lambda: lab.connections.show_gateway()),
        "model": Command(_("Answer with a real model…"), lambda: lab.connections.show_model_settings()),
        "tile": Command(_("Tile the windows"), lab.show),
        "quit": Command(_("Quit"), lab.quit, "Ctrl+Q"),
    }


def fill_menu(lab: Lab, name: str, menu: QMenu) -> None:
    _, table = lab.look.gettext, commands(lab)
    titles = {"cases": _("Checklist"), "run": _("Run"), "workspace": _("Workspace"), "look": _("Look")}
    for entry in _MENUS[name].split():
        if entry == "-":
            menu.addSeparator()
        elif entry.startswith(">"):
            fill_menu(lab, entry[1:], menu.addMenu(titles[entry[1:]]))
        else:
            command = table[entry]
            action = add_item(menu, entry, command.label, command.run, checked=command.is_on, look=lab.look)
            action.setEnabled(command.is_offered)
            if command.keys:
                action.setText(f"{action.text()}\t{keys_text(command.keys)}")
