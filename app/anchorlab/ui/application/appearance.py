"""Choosing the theme, the language, and the author's own agents and brand."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from anchorlab.scenario.format import ScenarioError
from anchorlab.ui.application.lab import Lab
from anchorlab.ui.commands import Command
from anchorlab.ui.widgets.dialog import Dialog
from anchorlab.ui.widgets.file_dialogs import ask_for_file

_PATTERN = "YAML (*.yaml *.yml)"


class Appearance:
    def __init__(self, lab: Lab) -> None:
        self._lab, self._preferences = lab, lab.preferences
        lab.commands.add(self._commands)
        if self._preferences.agents:
            self.load_agents(Path(self._preferences.agents))
        if self._preferences.brand:
            self.load_brand(Path(self._preferences.brand))

    def _commands(self) -> list[Command]:
        look = self._lab.look
        _, has_own = look.gettext, bool(self._preferences.agents or self._preferences.brand)

        def choice(name: str, label: str, field: str) -> Command:
            return Command(name, label, partial(self._choose, **{field: name}), is_checked=getattr(look, field) == name)

        toggle_audience = partial(self._choose, audience=not look.audience)
        return [
            choice("dark", _("Dark"), "theme"),
            choice("light", _("Light"), "theme"),
            choice("en", "English", "locale"),
            choice("zh", "简体中文", "locale"),
            Command("audience", _("Hide the technical labels"), toggle_audience, is_checked=look.audience),
            Command("agents", _("Load your own agents…"), self._ask_for_agents),
            Command("brand", _("Load your own brand…"), self._ask_for_brand),
            Command("reset-appearance", _("Use the built-in agents and look"), self._reset, is_enabled=has_own),
        ]

    def load_agents(self, path: Path) -> bool:
        """Read agents from a file.

        Agents belong to a world, so they join the next one. False if the file is refused.
        """
        from anchorlab.scenario.yaml_io.reader import read_agents  # most starts read no YAML

        try:
            self._lab.agents = read_agents(path)
        except ScenarioError as error:
            self._refuse(error)
            return False
        self._preferences.change(agents=str(path.resolve()))
        return True

    def load_brand(self, path: Path) -> None:
        from anchorlab.scenario.yaml_io.reader import read_brand

        try:
            self._change_look(brand=read_brand(path))
        except ScenarioError as error:
            self._refuse(error)
        else:
            self._preferences.change(brand=str(path.resolve()))

    def _choose(self, **changes: Any) -> None:
        self._preferences.change(**changes)
        self._change_look(**changes)

    def _change_look(self, **changes: Any) -> None:
        lab = self._lab
        lab.own_look = replace(lab.own_look, **changes)
        lab.set_look(replace(lab.look, **changes))

    def _ask_for_agents(self) -> None:
        lab = self._lab

        def load(path: Path) -> None:
            if self.load_agents(path):
                lab.restart()

        ask_for_file(lab.window, lab.look.gettext("Load your own agents"), _PATTERN, load)

    def _ask_for_brand(self) -> None:
        lab = self._lab
        ask_for_file(lab.window, lab.look.gettext("Load your own brand"), _PATTERN, self.load_brand)

    def _reset(self) -> None:
        lab = self._lab
        self._preferences.change(agents="", brand="")
        self._change_look(brand=None)
        if lab.agents:
            lab.agents = ()
            lab.restart()

    def _refuse(self, error: ScenarioError) -> None:
        lab = self._lab
        _ = lab.look.gettext
        dialog = Dialog(lab.look, lab.window, "refused-file", _("That file cannot be used"), str(error))
        dialog.fill([], dialog.button("done", _("Done"), dialog.accept, "primary"), width_px=560)
        dialog.open()
