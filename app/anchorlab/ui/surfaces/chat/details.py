"""The sheet beside a thread: what is remembered, where to continue, and renaming, closing or deleting it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, clear, column, control_button, discard, row, show_added
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import labels
from anchorlab.viewmodel.truncation import breakable
from anchorlab.viewmodel.view import Control, FactView, SurfaceView

CARDS_AT_A_TIME = 40


class Details(QScrollArea):
    def __init__(self, look: Look, press: Callable[[Control], None]) -> None:
        super().__init__()
        words = labels(look)
        self._look, self._press = look, press
        self._cards: dict[FactView, QWidget] = {}
        self._facts: tuple[FactView, ...] = ()
        self._card_limit = CARDS_AT_A_TIME
        self._actions: object = None
        self._card_column, self._action_column = column(), column()
        self._empty = Label(f"{words['no-memory']}\n{words['no-memory-hint']}", "small", wrap=True)
        self._more = Button(look, "more-facts", words["more"], "chevron-down", "quiet")
        self._more.clicked.connect(self._show_more)
        heading = Label(words["memory"].upper(), "heading")
        contents = QWidget()
        contents.setObjectName("contents")
        parts = (heading, self._empty, self._card_column, self._more, STRETCH, self._action_column)
        contents.setLayout(column(*parts, spacing=10, margins=(12, 14, 12, 12)))
        self.setObjectName("details")
        self.setAccessibleName(words["memory-and-more"])
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(contents)
        contents.setAutoFillBackground(False)
        self._draw_facts()

    def draw(self, view: SurfaceView) -> None:
        if view.facts is not self._facts:
            self._facts = view.facts
            self._draw_facts()
        if self._actions != (view.continue_on, view.manage):
            self._actions = (view.continue_on, view.manage)
            self._draw_actions(view)

    def _show_more(self) -> None:
        self._card_limit += CARDS_AT_A_TIME
        self._draw_facts()

    def _draw_facts(self) -> None:
        facts = self._facts[: self._card_limit]
        self._more.setVisible(len(facts) < len(self._facts))
        self._empty.setVisible(not facts)
        known, self._cards = self._cards, {}
        while self._card_column.takeAt(0):
            pass
        for fact in facts:
            self._cards[fact] = known.pop(fact) if fact in known else self._card(fact)
            self._card_column.addWidget(self._cards[fact])
        show_added(self._card_column)
        for card in known.values():
            discard(card)

    def _card(self, fact: FactView) -> QWidget:
        look = self._look
        lines = column(
            row(Label(fact.key, "strong"), STRETCH, Pill(look, fact.state, flat=True)),
            spacing=4,
            margins=(11, 9, 11, 10),
        )
        for text, role in ((fact.value, ""), (fact.detail, "small")):
            if text:
                lines.addWidget(Label(breakable(text), role, wrap=True))
        if fact.controls:
            lines.addSpacing(2)
        for start in range(0, len(fact.controls), 2):
            buttons = (
                control_button(look, control, self._press, "small") for control in fact.controls[start : start + 2]
            )
            lines.addLayout(row(*buttons, STRETCH, spacing=6))
        card = QWidget()
        card.setObjectName(f"fact:{fact.key}")
        set_ground(card, "card")
        card.setLayout(lines)
        return card

    def _draw_actions(self, view: SurfaceView) -> None:
        look = self._look
        clear(self._action_column)
        if view.continue_on:
            self._action_column.addWidget(Label(labels(look)["continue-on"].upper(), "heading"))
            self._action_column.addLayout(row(*(control_button(look, each, self._press) for each in view.continue_on)))
        buttons = (row(control_button(look, control, self._press, "quiet"), STRETCH) for control in view.manage)
        self._action_column.addLayout(column(*buttons, spacing=0))
        show_added(self._action_column)
