"""The dialog that chooses who answers: the scripted agent or a real model."""

import os
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from anchorlab.agents.model_settings import (
    DEFAULT_KEY_VARIABLE,
    DEFAULT_TIMEOUT_S,
    LONGEST_TIMEOUT_S,
    BadSetting,
    ModelSettings,
)
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import Label, row
from anchorlab.ui.widgets.dialog import Dialog, field, number_box
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Badge

_PRESETS = {"llama.cpp": "http://127.0.0.1:8080/v1", "Ollama": "http://127.0.0.1:11434/v1"}


class ModelDialog(Dialog):
    chosen = Signal(object)  # ModelSettings, or None for the scripted agent

    def __init__(self, look: Look, current: ModelSettings | None, parent: QWidget) -> None:
        _ = look.gettext
        about = _("Any OpenAI-compatible endpoint will do. It is sent the conversation and its remembered facts.")
        super().__init__(look, parent, "model-dialog", _("Answer with a real model"), about)
        self.url = QLineEdit(current.url if current else "", placeholderText="https://…/v1")
        self.model = QLineEdit(current.model if current else "")
        self.key_variable = QLineEdit(current.key_variable if current else DEFAULT_KEY_VARIABLE)
        self.key_variable.textChanged.connect(self._show_key_state)
        self.key_state = Pill(look, name="key-state")
        self.timeout = number_box(1, LONGEST_TIMEOUT_S)
        self.timeout.setFixedWidth(130)
        self.timeout.setValue(round(current.timeout_s if current else DEFAULT_TIMEOUT_S))
        presets = [
            self.button(f"preset-{name}", name, partial(self.url.setText, url)) for name, url in _PRESETS.items()
        ]
        scripted = self.button("use-scripted", _("Use the scripted agent"), partial(self._choose, None), "quiet")
        scripted.setEnabled(current is not None)
        name = field(_("Model name"), "model-name", self.model)
        body = (
            field(_("Address"), "model-url", self.url, *presets),
            row(name, field(_("Timeout in seconds"), "model-timeout", self.timeout), spacing=12),
            field(_("Environment variable that holds the key"), "key-variable", self.key_variable, self.key_state),
            Label(_("The key itself is never stored, logged or put in a bug report."), "small", wrap=True),
        )
        use = self.button("use-model", _("Use this model"), self._submit, "primary")
        self.fill(body, self.cancel_button(), use, leading=[scripted], width_px=560)
        self._show_key_state()

    def _show_key_state(self) -> None:
        _ = self.look.gettext
        is_set = os.environ.get(self.key_variable.text().strip())
        self.key_state.draw(Badge(_("Key found"), "ok", "check") if is_set else Badge(_("No key"), "muted", "minus"))

    def _submit(self) -> None:
        _ = self.look.gettext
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
            self.refuse(advice)
            control.setFocus()
        else:
            self._choose(settings)

    def _choose(self, settings: ModelSettings | None) -> None:
        self.chosen.emit(settings)
        self.accept()
