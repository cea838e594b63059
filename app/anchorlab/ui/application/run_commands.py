"""The commands that pause, step, break, branch and restart the run."""

from anchorlab.ui.application.lab import Lab
from anchorlab.ui.commands import Command
from anchorlab.ui.control_room.dialogs.bookmark import BookmarkDialog
from anchorlab.ui.control_room.dialogs.clean_run import CleanRunDialog
from anchorlab.ui.control_room.dialogs.invariants import InvariantsDialog
from anchorlab.ui.control_room.dialogs.trigger import TriggerDialog
from anchorlab.ui.control_room.timeline_panel import BOOKMARK_KEYS
from anchorlab.viewmodel.control_room.faults import heal_all


class RunCommands:
    def __init__(self, lab: Lab) -> None:
        self._lab, self._room = lab, lab.room
        lab.commands.add(self._commands)

    def _commands(self) -> list[Command]:
        lab = self._lab
        _ = lab.look.gettext
        return [
            Command("pause", _("Pause or play"), lab.toggle_pause, "F6"),
            Command("step", _("Step"), lab.run.step, "F7"),
            Command("heal-all", _("Heal all"), self._heal_all, "F8"),
            Command("frames", _("Frames"), self._toggle_frames, "F4", is_checked=self._room.shows_frames),
            Command("bookmark", _("Add a bookmark…"), self._show_bookmark, BOOKMARK_KEYS),
            Command("triggers", _("Set a trigger…"), self._show_triggers),
            Command("invariants", _("Invariants…"), self._show_invariants),
            Command("continue-from-here", _("Continue from here"), lab.continue_from_here),
            Command("clean-run", _("New clean run"), lab.begin_clean, "Ctrl+Shift+N"),
            Command("flaws", _("New clean run with flaws, a policy or a seed…"), self._choose_flaws),
            Command("previous-run", _("Back to the previous run"), lab.return_to_previous, is_enabled=lab.has_previous),
        ]

    def _heal_all(self) -> None:
        self._lab.apply(heal_all(self._room.world))

    def _toggle_frames(self) -> None:
        self._room.show_frames(not self._room.shows_frames)

    def _show_bookmark(self) -> None:
        BookmarkDialog(self._lab.look, self._room, self._lab.run).open()

    def _show_triggers(self) -> None:
        lab, room = self._lab, self._room
        TriggerDialog(lab.look, room, lab.run, room.node, room.fault_options).open()

    def _show_invariants(self) -> None:
        lab = self._lab
        InvariantsDialog(lab.look, self._room, lab.run.violations, lab.go_to).open()

    def _choose_flaws(self) -> None:
        lab = self._lab
        CleanRunDialog(lab.look, self._room, lab.clean_setup, lab.begin_clean).open()
