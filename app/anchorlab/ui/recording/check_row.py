"""One field of a check: its tick, an editor for what should be there, and what is there instead."""

from typing import Any

from PySide6.QtCore import QRegularExpression, Qt, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from anchorlab.scenario.checks import as_lines, choices_of, from_lines
from anchorlab.ui.widgets.basic import STRETCH, Label, column, row
from anchorlab.ui.widgets.check_box import CheckBox
from anchorlab.ui.widgets.dialog import named
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.recording.check_fields import field_label, value_text
from anchorlab.viewmodel.truncation import breakable

_MOST_LINES = 4


class CheckRow(QWidget):
    edited = Signal()

    def __init__(self, look: Look, name: str, found: Any, is_ticked: bool) -> None:
        super().__init__()
        self._look, self._name, self._found = look, name, found
        self.is_edited = False
        self.tick = CheckBox(look, f"tick-{name}", field_label(name, look), is_ticked)
        self.tick.setFixedSize(190, 32)
        self.editor = named(self._new_editor(), f"value-{name}", field_label(name, look))
        self._remark = Label(role="small", wrap=True, name=f"remark-{name}")
        self._remark.setStyleSheet(f"color: {look.tokens.colour('fault')};")
        line = self.editor if isinstance(self.editor, QPlainTextEdit) else row(self.editor, STRETCH)
        self.setLayout(layout := row(self.tick, column(line, self._remark, spacing=2)))
        layout.setAlignment(self.tick, Qt.AlignmentFlag.AlignTop)
        self.remark("")

    def value(self) -> Any:
        """Read the editor. Raises `ValueError` for what cannot be read."""
        editor = self.editor
        if isinstance(editor, QLineEdit):
            return int(editor.text() or 0)
        if isinstance(editor, DropDown):
            return editor.value
        if self.is_edited or self._name in ("shows", "hides"):
            return from_lines(self._name, editor.toPlainText(), self._found, self._look)
        return self._found

    def remark(self, words: str) -> None:
        self._remark.setText(breakable(words))
        self._remark.setHidden(not words)

    def _new_editor(self) -> QLineEdit | DropDown | QPlainTextEdit:
        look, _, name, found = self._look, self._look.gettext, self._name, self._found
        choices = (True, False) if isinstance(found, bool) else choices_of(name) if isinstance(found, str) else ()
        if choices:
            choice = DropDown(look, name, "", {each: value_text(name, each, look) for each in choices})
            choice.show_value(found)
            choice.chosen.connect(self._note_edit)
            return choice
        if isinstance(found, int):
            number = QLineEdit(str(found), placeholderText="0")  # the wheel would change a spin box on its way past
            number.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,9}"), number))
            number.setFixedWidth(104)
            number.textChanged.connect(self._note_edit)
            return number
        hint = _("Any words, one phrase on each line") if name in ("shows", "hides") else _("none")
        text = QPlainTextEdit(as_lines(found), tabChangesFocus=True, placeholderText=hint)
        text.setProperty("reading", True)
        text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        text.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        text.document().setDocumentMargin(1)
        text.textChanged.connect(self._note_edit)
        text.blockCountChanged.connect(lambda: _fit(text))
        _fit(text)
        return text

    def _note_edit(self) -> None:
        self.is_edited = True
        self.tick.setChecked(True)
        self.edited.emit()


def _fit(text: QPlainTextEdit) -> None:
    text.setFixedHeight(15 + 17 * min(_MOST_LINES, text.blockCount()))
