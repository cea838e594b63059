"""The dialog that chooses who answers: the scripted agent or a real model."""

import os

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractSpinBox, QDialog, QLineEdit, QSpinBox, QWidget

from anchorlab.agents.model_settings import (
    DEFAULT_KEY_VARIABLE,
    DEFAULT_TIMEOUT_S,
    LONGEST_TIMEOUT_S,
    BadSetting,
    ModelSettings,
)
from anchorlab.ui.theme import apply_look
from anchorlab.ui.widgets.badge import Banner, Pill
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, column, row, rule
from anchorlab.ui.widgets.dialog import field
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Badge

_PRESETS = {"llama.cpp": "http://127.0.0.1:8080/v1", "Ollama": "http://127.0.0.1:11434/v1"}


class ModelDialog(QDialog):
    chosen = Signal(object)  # ModelSettings, or None for the scripted agent

    def __init__(self, look: Look, current: ModelSettings | None, parent: QWidget) -> None:
        super().__init__(parent)
        _ = look.gettext
        self._look = look
        self.setObjectName("model-dialog")
        self.setWindowTitle(_("Answer with a real model"))
        apply_look(self, look)
        self.url = QLineEdit(current.url if current else "", placeholderText="https://…/v1")
        self.model = QLineEdit(current.model if current else "")
        self.key_variable = QLineEdit(current.key_variable if current else DEFAULT_KEY_VARIABLE)
        self.key_variable.textChanged.connect(self._show_key_state)
        self.key_state = Pill(look, name="key-state")
        self.timeout = QSpinBox(minimum=1, maximum=LONGEST_TIMEOUT_S)
        self.timeout.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.timeout.setValue(round(current.timeout_s if current else DEFAULT_TIMEOUT_S))
        self.failure = Banner(look, name="model-failure")
        presets = [Button(look, f"preset-{name}", name) for name in _PRESETS]
        for button, url in zip(presets, _PRESETS.values(), strict=True):
            button.clicked.connect(lambda _checked=False, url=url: self.url.setText(url))
        scripted = Button(look, "use-scripted", _("Use the scripted agent"), kind="quiet")
        scripted.clicked.connect(lambda: self._choose(None))
        scripted.setEnabled(current is not None)
        cancel = Button(look, "cancel", _("Cancel"))
        cancel.clicked.connect(self.reject)
        use = Button(look, "use-model", _("Use this model"), kind="primary")
        use.clicked.connect(self._submit)
        about = _("Any OpenAI-compatible endpoint will do. It is sent the conversation and its remembered facts.")
        self.setLayout(
            column(
                column(Label(_("Answer with a real model"), "headline"), Label(about, "muted", wrap=True), spacing=4),
                field(_("Address"), "model-url", self.url, *presets),
                row(
                    field(_("Model name"), "model-name", self.model),
                    field(_("Timeout in seconds"), "model-timeout", self.timeout),
                    spacing=12,
                ),
                field(_("Environment variable that holds the key"), "key-variable", self.key_variable, self.key_state),
                Label(_("The key itself is never stored, logged or put in a bug report."), "small", wrap=True),
                self.failure,
                rule(),
                row(scripted, STRETCH, cancel, use),
                spacing=14,
                margins=(22, 20, 22, 16),
            )
        )
        use.setDefault(True)
        self.setFixedWidth(560)
        self.timeout.setFixedHeight(self.model.sizeHint().height())
        self._show_key_state()

    def _show_key_state(self) -> None:
        _ = self._look.gettext
        is_set = os.environ.get(self.key_variable.text().strip())
        self.key_state.draw(Badge(_("Key found"), "ok", "check") if is_set else Badge(_("No key"), "muted", "minus"))

    def _submit(self) -> None:
        _ = self._look.gettext
        texts = (box.text().strip() for box in (self.url, self.model, self.key_variable))
        try:
            settings = ModelSettings(next(texts), next(texts), next(texts), self.timeout.value())
        except BadSetting as bad:
            control, advice = {
                "url": (self.url, _("Give an address like http://127.0.0.1:8080/v1, with no password or query in it.")),
                "model": (self.model, _("Give the model's name at that address.")),
                "key_variable": (
                    self.key_variable,
                    _("Give the variable's name, in capitals, and not the key itself."),
                ),
            }[bad.field]
            self.failure.draw(Badge(advice, "fault", "warning"))
            control.setFocus()
        else:
            self._choose(settings)

    def _choose(self, settings: ModelSettings | None) -> None:
        self.chosen.emit(settings)
        self.accept()
