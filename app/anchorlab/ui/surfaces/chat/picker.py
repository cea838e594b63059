"""The picker: a new conversation, a recent one, or one named by its id."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from anchorlab.sim.actions import Join, Start
from anchorlab.ui.surfaces.chat.conversations import ConversationBrowser
from anchorlab.ui.theme import icon
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, clear, column, control_button, row, show_added
from anchorlab.ui.widgets.menus import new_menu
from anchorlab.ui.widgets.notice import NoticeCard
from anchorlab.viewmodel.chat.conversations import welcome_controls
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import labels, picker_notice
from anchorlab.viewmodel.view import AgentGroup, Control, SurfaceView

FORM_MAX_PX = 460


def _field(name: str, label: str) -> QLineEdit:
    field = QLineEdit()
    field.setObjectName(name)
    field.setAccessibleName(label)
    field.setPlaceholderText(label)
    field.setMaxLength(2**24)  # the runtime says what is too long: a field must not cut it silently
    return field


def by_id_toggle(look: Look) -> Button:
    button = Button(look, "open-by-id", labels(look)["open-by-id"], "folder", "quiet")
    button.setCheckable(True)
    return button


class ByIdForm(QWidget):
    """A form that starts or joins a conversation by its id.

    The agent is free text too: it can be named before the directory has come, or while offline.
    """

    def __init__(self, surface: str, look: Look, press: Callable[[Control], None]) -> None:
        super().__init__()
        words = labels(look)
        self._surface, self._press = surface, press
        self._groups: tuple[AgentGroup, ...] = ()
        self._submitted: str | None = None
        self.agent = _field("agent-id", words["agent"])
        self.agent.setFixedWidth(80)
        self.conversation = _field("conversation-id", words["conversation-id"])
        self.join, self.start = Button(look, "join-by-id", words["open"]), Button(look, "start-by-id", words["start"])
        choose = self.agent.addAction(
            icon("chevron-down", look.tokens.colour("muted")), QLineEdit.ActionPosition.TrailingPosition
        )
        choose.setText(words["agent"])
        for button in self.agent.findChildren(QToolButton):
            button.setObjectName("choose-agent")
            button.setAccessibleName(words["agent"])
        choose.triggered.connect(self._offer_agents)
        self.conversation.returnPressed.connect(self.join.click)
        self.join.clicked.connect(partial(self._submit, Join))
        self.start.clicked.connect(partial(self._submit, Start))
        fields = row(self.agent, self.conversation, self.join, self.start, spacing=5)
        self.setLayout(fields)
        self.setMaximumWidth(FORM_MAX_PX)

    def draw(self, view: SurfaceView) -> None:
        if view.groups and not self._groups and not self.agent.text():
            self.agent.setText(view.agent or view.groups[0].agent)
        if self._submitted == view.conversation == self.conversation.text():
            self.conversation.clear()
            self._submitted = None
        self._groups = view.groups

    def _offer_agents(self) -> None:
        menu = new_menu(self)
        for group in self._groups:
            menu.addAction(group.name.replace("&", "&&"), partial(self.agent.setText, group.agent))
        menu.popup(self.agent.mapToGlobal(self.agent.rect().bottomLeft()))

    def _submit(self, verb: type[Join] | type[Start]) -> None:
        """Start or join the named conversation.

        The id stays in its field until that conversation is open, so that a refusal loses nothing.
        """
        self._submitted = self.conversation.text()
        self._press(Control("by-id", "", (verb(self._surface, self.conversation.text(), self.agent.text()),)))


class Picker(QWidget):
    """What a surface shows while no conversation is open.

    Beside a sidebar, which lists the conversations already, it leads with a way to start one.
    """

    def __init__(self, surface: str, look: Look, press: Callable[[Control], None]) -> None:
        super().__init__()
        self.setObjectName("picker")
        self._look, self._press = look, press
        self._starts: list[Control] = []
        self._notice = NoticeCard(look)
        self._start_row = row()
        self._welcome = QWidget()
        self._welcome.setLayout(
            column(STRETCH, self._notice, row(STRETCH, self._start_row, STRETCH), STRETCH, spacing=16)
        )
        self._heading = Label(picker_notice(True, look).title, "headline")
        self._heading.setContentsMargins(18, 12, 18, 0)
        self.browser = ConversationBrowser(surface, look, press)
        self.form = ByIdForm(surface, look, press)
        self.by_id = by_id_toggle(look)
        foot = column(row(self.by_id, STRETCH), self.form, spacing=4, margins=(14, 0, 14, 0))
        layout = column(self._welcome, self._heading, self.browser, foot, spacing=4, margins=(0, 4, 0, 6))
        layout.setStretchFactor(self.browser, 1)
        layout.setStretchFactor(self._welcome, 1)
        self.setLayout(layout)

    def draw(self, view: SurfaceView, *, wide: bool, by_id: bool) -> None:
        lists = view.has_conversations and not wide
        self._heading.setVisible(lists)
        self.browser.setVisible(lists)
        self._welcome.setVisible(not lists)
        self.by_id.setVisible(not wide)
        self.by_id.setChecked(by_id)
        self.form.setVisible(by_id)
        self.form.draw(view)
        if lists:
            self.browser.draw(view)
            return
        self._notice.draw(picker_notice(view.has_conversations, self._look))
        starts = welcome_controls(view, self._look)
        if starts != self._starts:
            self._starts = starts
            clear(self._start_row)
            for at, control in enumerate(starts):
                self._start_row.addWidget(control_button(self._look, control, self._press, "" if at else "primary"))
            show_added(self._start_row)
