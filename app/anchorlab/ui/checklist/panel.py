"""The checklist as it sits in the control room. It only draws, and reports what was pressed."""

from collections.abc import Callable
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from anchorlab.scenario.checklist.checklist import Checklist, Status, Verdict
from anchorlab.ui.checklist.case_strip import CaseStrip
from anchorlab.ui.theme import icon, set_ground
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, column, row, set_tooltip
from anchorlab.ui.widgets.dialog import reading_box
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.ui.widgets.menus import keys_text
from anchorlab.viewmodel.checklist.verdicts import CaseInstruction, status_badges
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Badge

WIDTH_PX = 380
_ONLY_IN_TOOLTIPS = ("Alt+B", "Alt+K", "Alt+S")  # their rows have no room to spell them out


def _verdict_style(look: Look, name: str, tone: str) -> str:
    colour, tint = look.tokens.colour(tone), look.tokens.tint(tone)
    return f"""QPushButton#{name}:enabled {{ background: {tint}; color: {colour}; }}
    QPushButton#{name} {{ padding: 6px 7px; }}
    QPushButton#{name}:hover, QPushButton#{name}:checked {{ border-color: {colour}; }}"""


class ChecklistPanel(QWidget):
    def __init__(self, look: Look, checklist: Checklist) -> None:
        super().__init__()
        _ = look.gettext
        self._look, self._checklist, self._badges = look, checklist, status_badges(look)
        self._keys: dict[str, list[Button]] = {}
        self.setObjectName("checklist")
        self.setAccessibleName(_("Checklist"))
        self.setFixedWidth(WIDTH_PX)
        set_ground(self, "panel")
        self.setStyleSheet("".join(_verdict_style(look, name, self._badges[name].tone) for name in get_args(Verdict)))
        self.tally = {status: Pill(look, name=f"tally-{status}", flat=True) for status in get_args(Status)}
        more = Button(look, "checklist-more", _("More"), "more", "quiet", icon_only=True)
        menu = QMenu(more)
        more.setMenu(menu)
        self.sign = self._entry(menu, "sign-results", _("Tester and build…"), "edit")
        self.export_results = self._entry(menu, "export-results", _("Export results…"), "save")
        self.start_over = self._entry(menu, "start-over", _("Start over"), "retry")
        self.open_another = self._entry(menu, "open-another", _("Open another folder…"), "folder")
        self.leave = Button(look, "close-checklist", _("Close the checklist"), "close", "quiet", icon_only=True)
        self.strip, self.cases = (
            CaseStrip(look),
            DropDown(look, "case", _("Case"), dict.fromkeys(range(len(checklist.cases)), "")),
        )
        self.cases.view().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.previous = self._keyed("previous-case", _("Previous case"), "Alt+Up", "chevron-up", "quiet", bare=True)
        self.next = self._keyed("next-case", _("Next case"), "Alt+Down", "chevron-down", "quiet", bare=True)
        self.again = self._keyed("play-again", _("Play this case again"), "Alt+R", "retry", "quiet", bare=True)
        self.state, self.text = Pill(look, name="case-state"), reading_box()
        self.text.setObjectName("case-text")
        self.text.setAccessibleName(_("What to do"))
        self.text.setProperty("bare", True)
        self.text.setMinimumHeight(36)
        self.text.document().setDocumentMargin(2)
        self.go_on = self._keyed("case-go-on", _("Go on"), "Alt+G", "play", "primary")
        self.skip = self._keyed("skip-ahead", _("Skip ahead"), "Alt+G", "step", "quiet")
        self.export = Button(look, "export-checklist", _("Export results…"), "save", "primary")
        self.export.clicked.connect(self.export_results.trigger)
        self.note = QLineEdit(placeholderText=dotted(_("Note"), keys_text("Alt+N")))
        self.note.setObjectName("case-note")
        self.note.setAccessibleName(_("Note"))
        self._key("Alt+N", self.take_note)
        self.report = self._keyed("report-bug", _("Bug report"), "Alt+B", "flag", "quiet")
        self.verdicts: dict[Verdict, Button] = {
            "skipped": self._keyed("skipped", _("Skipped"), "Alt+S", ""),
            "blocked": self._keyed("blocked", _("Blocked"), "Alt+K", ""),
            "fail": self._keyed("fail", _("Fail"), "Alt+F", "close", tone="fault"),
            "pass": self._keyed("pass", _("Pass"), "Alt+P", "check", tone="ok"),
        }
        for button in self.verdicts.values():
            button.setCheckable(True)
        top = row(self.state, STRETCH, self.skip, self.go_on, self.export)
        top.addStrut(self.go_on.sizeHint().height())
        card = QWidget()
        set_ground(card, "card")
        card.setLayout(column(top, self.text, spacing=2, margins=(8, 6, 6, 4)))
        heading = Label(checklist.folder.name.upper(), "heading", name="checklist-name")
        set_tooltip(heading, str(checklist.folder))
        chooser = row(self.cases, self.previous, self.next, self.again, spacing=2)
        chooser.setStretch(0, 1)
        layout = column(
            column(
                row(heading, STRETCH, *self.tally.values(), row(more, self.leave, spacing=0)), self.strip, spacing=0
            ),
            chooser,
            card,
            row(self.note, self.report, spacing=4),
            row(*self.verdicts.values(), spacing=4),
            spacing=6,
            margins=(14, 6, 12, 10),
        )
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def take_note(self) -> None:
        self.activateWindow()
        self.note.setFocus()

    def draw_list(self, index: int) -> None:
        checklist, tally = self._checklist, self._checklist.tally()
        badges = [self._badges[checklist.status(at)] for at in range(len(checklist.cases))]
        marks = {badge: icon(badge.icon, self._look.tokens.colour(badge.tone), 14, 3) for badge in set(badges)}
        for at, (case, badge) in enumerate(zip(checklist.cases, badges, strict=True)):
            self.cases.setItemText(at, f"{at + 1}. {one_line(case.title, 80)}")
            self.cases.setItemIcon(at, marks[badge])
            self.cases.setItemData(at, badge.text, Qt.ItemDataRole.AccessibleDescriptionRole)
        self.cases.setCurrentIndex(index)
        set_tooltip(self.cases, dotted(checklist.cases[index].title, checklist.cases[index].name))
        for status, pill in self.tally.items():
            badge, count = self._badges[status], tally[status]
            pill.draw(Badge(str(count), badge.tone, badge.icon, badge.text) if count else None)
        summary = dotted(*(f"{self._badges[status].text} {count}" for status, count in tally.items()))
        self.strip.draw(["" if badge is self._badges["open"] else badge.tone for badge in badges], index, summary)
        for verdict, button in self.verdicts.items():
            button.setChecked(checklist.status(index) == verdict)
        for button in (self.report, *(button for verdict, button in self.verdicts.items() if verdict != "pass")):
            button.setEnabled(checklist.status(index) != "bad")
        self.previous.setEnabled(index > 0)
        self.next.setEnabled(index + 1 < len(badges))
        self.start_over.setEnabled(bool(checklist.results))

    def draw_prompt(self, prompt: CaseInstruction) -> None:
        self.state.draw(prompt.state)
        self.text.setPlainText(prompt.text)
        self.go_on.setVisible(prompt.offer == "go-on")
        self.skip.setVisible(prompt.offer == "skip")
        self.export.setVisible(prompt.offer == "export")

    def allow_passing(self, is_allowed: bool) -> None:
        self.verdicts["pass"].setEnabled(is_allowed)

    def _entry(self, menu: QMenu, name: str, label: str, icon_name: str) -> QAction:
        action = menu.addAction(icon(icon_name, self._look.tokens.colour("muted")), label)
        action.setObjectName(name)
        return action

    def _keyed(
        self, name: str, label: str, keys: str, icon_name: str, kind: str = "", *, tone: str = "", bare: bool = False
    ) -> Button:
        button = Button(self._look, name, label, icon_name, kind, icon_only=bare, repeats=bare)
        button.relabel(label, icon_name, tone)
        set_tooltip(button, dotted(label, keys_text(keys)))
        if not bare and keys not in _ONLY_IN_TOOLTIPS:
            button.setText(f"{button.text()}  {keys_text(keys)}")
        if keys not in self._keys:
            self._key(keys, lambda: self._press(keys))
        self._keys.setdefault(keys, []).append(button)
        return button

    def _press(self, keys: str) -> None:
        if button := next((button for button in self._keys[keys] if button.isVisible()), None):
            button.click()

    def _key(self, keys: str, press: Callable[[], object]) -> None:
        """Add a shortcut. It works from the surfaces' windows too, which is where a tester's hands are."""
        shortcut = QShortcut(QKeySequence(keys), self)
        shortcut.setContext(Qt.ShortcutContext.ApplicationShortcut)
        shortcut.setAutoRepeat(False)
        shortcut.activated.connect(press)
