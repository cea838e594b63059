"""The control room's top row. Its buttons name commands, and the lab carries them out."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QMenu, QWidget

from anchorlab.scenario.timetravel.live_run import LiveRun
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import Button, Label, row, set_tooltip
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.ui.widgets.menus import MenuButton, open_menu
from anchorlab.viewmodel.control_room.status import clock_line, invariants_badge, keeping_badge
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.truncation import one_line

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0)
_TITLE_CHARACTERS = 22


class Toolbar(QWidget):
    asked = Signal(str)
    menu_asked = Signal(str, QMenu)

    def __init__(self, look: Look) -> None:
        super().__init__()
        _ = look.gettext
        self._look = look
        self._drawn: object = None
        menu = MenuButton(look, "menu", "Anchor Lab", partial(self.menu_asked.emit, "menu"), "quiet")
        menu.setStyleSheet(f"QPushButton {{ font-size: 15px; font-weight: 600; color: {look.tokens.text}; }}")
        self._stories = self._button("stories", _("Stories"), "list")
        self._pause = self._button("pause", _("Pause"), "pause")
        self._pause.setMinimumWidth(84)
        self.speed = DropDown(look, "speed", _("Speed"), {speed: f"{speed:g}×" for speed in SPEEDS})
        self._clock = Label(role="muted", name="clock")
        self._keeping, self._invariants = Pill(look, name="keeping"), Pill(look, name="invariants")
        self._keeping.clicked.connect(partial(open_menu, self._keeping, partial(self.menu_asked.emit, "workspace")))
        self._invariants.clicked.connect(partial(self.asked.emit, "invariants"))
        for pill in (self._keeping, self._invariants):
            pill.make_pressable()
        step, add_check = self._button("step", _("Step"), "step"), self._button("add-check", _("Add check"), "check")
        clean_run = self._button("clean-run", _("New clean run"), "retry")
        flaws = self._button("flaws", _("New clean run with flaws, a policy or a seed…"), "flag", icon_only=True)
        save = MenuButton(look, "save", _("Save"), partial(self.menu_asked.emit, "save"))
        present = self._button("present", _("Present"), "play", "primary")
        left = menu, self._stories, self._pause, step, self.speed, self._clock
        right = self._keeping, self._invariants, row(clean_run, flaws, spacing=2), add_check, save, present
        self._shrinking = step, clean_run, add_check, self._stories, present
        self._row = row(*left, *right, spacing=6, margins=(8, 7, 12, 7))
        self._row.setStretchFactor(self._clock, 1)
        self._clock.setIndent(6)
        self.setLayout(self._row)

    def draw(self, run: LiveRun) -> None:
        look, _, world = self._look, self._look.gettext, run.shown.world
        is_still = run.shown.paused
        self._clock.setText(clock_line(world, is_still, look))
        self._keeping.draw(keeping_badge(run.session.world, run.past is not None, look))
        self._invariants.draw(invariants_badge(world, look))
        badges = self._keeping.badge, self._invariants.badge
        if (drawn := (is_still, run.title, run.session.speed, self.width(), badges)) == self._drawn:
            return
        self._drawn = drawn
        self._pause.relabel(*((_("Play"), "play", "accent") if is_still else (_("Pause"), "pause")))
        self._stories.relabel(one_line(run.title, _TITLE_CHARACTERS) or _("Stories"))
        self.speed.show_value(run.session.speed)
        self._fit()

    def _fit(self) -> None:
        """Take the words off buttons one by one, leaving their icons, until the row fits."""
        for button in self._shrinking:
            button.relabel(button.accessibleName())
            set_tooltip(button, "")
        for button in self._shrinking:
            for layout in self.findChildren(QLayout):  # each remembers its size
                layout.invalidate()
            if self._row.sizeHint().width() > self.width():
                button.setText("")
                set_tooltip(button, button.accessibleName())

    def _button(self, name: str, label: str, icon: str, kind: str = "", *, icon_only: bool = False) -> Button:
        button = Button(self._look, name, label, icon, kind, icon_only=icon_only, repeats=name == "step")
        button.clicked.connect(partial(self.asked.emit, name))
        return button
