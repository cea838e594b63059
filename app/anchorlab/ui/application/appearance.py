"""Choosing the theme, the language, and the author's own agents and brand."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anchorlab.scenario.format import ScenarioError
from anchorlab.ui.widgets.dialog import Dialog
from anchorlab.ui.widgets.file_dialogs import ask_for_file

if TYPE_CHECKING:
    from anchorlab.ui.application.lab import Lab


def choose_look(lab: Lab, **changes: Any) -> None:
    lab.preferences.change(**changes)
    lab.own_look = replace(lab.own_look, **changes)
    lab.set_look(replace(lab.look, **changes))


def ask_for_agents(lab: Lab) -> None:
    def load(path: Path) -> None:
        if wear(lab, agents=path):
            lab.restart()

    ask_for_file(lab.room, lab.look.gettext("Load your own agents"), "YAML (*.yaml *.yml)", load)


def ask_for_brand(lab: Lab) -> None:
    title = lab.look.gettext("Load your own brand")
    ask_for_file(lab.room, title, "YAML (*.yaml *.yml)", lambda path: wear(lab, brand=path))


def wear(lab: Lab, agents: Path | None = None, brand: Path | None = None) -> bool:
    """Agents belong to a world, so they join the next one. False if a file is refused, which is shown."""
    from anchorlab.scenario.yaml_io.reader import read_agents, read_brand

    _ = lab.look.gettext
    try:
        if agents:
            lab.agents = read_agents(agents)
            lab.preferences.change(agents=str(agents.resolve()))
        if brand:
            lab.own_look = replace(lab.own_look, brand=read_brand(brand))
            lab.preferences.change(brand=str(brand.resolve()))
            lab.set_look(lab.own_look)
    except ScenarioError as error:
        dialog = Dialog(lab.look, lab.room, "refused-file", _("That file cannot be used"), str(error))
        dialog.fill([], dialog.button("done", _("Done"), dialog.accept, "primary"), width_px=560)
        dialog.open()
        return False
    return True


def apply_preferred(lab: Lab) -> None:
    if lab.preferences.agents:
        wear(lab, agents=Path(lab.preferences.agents))
    if lab.preferences.brand:
        wear(lab, brand=Path(lab.preferences.brand))


def reset_appearance(lab: Lab) -> None:
    lab.preferences.change(agents="", brand="")
    lab.own_look = replace(lab.own_look, brand=None)
    lab.set_look(lab.own_look)
    if lab.agents:
        lab.agents = ()
        lab.restart()
