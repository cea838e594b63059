"""The export dialog's choices: the shape, the devices, the beats and the voice."""

from PySide6.QtWidgets import QWidget

from anchorlab.scenario.format import Caption, Pause, Scenario, expand
from anchorlab.scenario.player import surfaces_of
from anchorlab.ui.stories.export.voice_dialog import VoiceDialog
from anchorlab.ui.widgets.basic import STRETCH, Button, column, row
from anchorlab.ui.widgets.check_box import CheckBox
from anchorlab.ui.widgets.dialog import field, spaced_grid
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.animator import device_label
from anchorlab.viewmodel.stories.formats import ExportOptions, has_video
from anchorlab.voice.voices import has_engine, installed_voices, voice_for


class ExportChoices(QWidget):
    def __init__(self, look: Look, scenario: Scenario | None, aspect: str) -> None:
        """With no scenario, a live run is exported: it has one beat."""
        super().__init__()
        self._look, _ = look, look.gettext
        steps = [placed.step for placed in expand(scenario.steps)] if scenario else []
        captions = [step.text for step in steps if isinstance(step, Caption | Pause)] or [""]
        beats = {number: f"{number}  {text}" for number, text in enumerate(captions, 1)}
        shapes = {"16:9": _("Wide, 16:9"), "9:16": _("Tall, 9:16"), "1:1": _("Square, 1:1")}
        devices = {name: device_label(name, look) for name in (surfaces_of(scenario) if scenario else ())}
        self._aspect = DropDown(look, "aspect", _("Shape"), shapes)
        self._device = DropDown(look, "device", _("Devices"), {"": _("All devices")} | devices)
        self._first = DropDown(look, "first-beat", _("From beat"), beats)
        self._last = DropDown(look, "last-beat", _("To beat"), beats)
        self._aspect.show_value(aspect)
        self._last.show_value(len(beats))
        self._first.currentIndexChanged.connect(lambda: self._last.show_value(max(self._first.value, self._last.value)))
        self._last.currentIndexChanged.connect(lambda: self._first.show_value(min(self._first.value, self._last.value)))
        has_voice = voice_for(look.locale, "", installed_voices()) is not None
        self._voice = CheckBox(look, "voice", _("The avatar speaks"), has_engine() and has_voice)
        self._holds_sound = True
        get_voice = Button(look, "get-voice", _("Natural voice…"), "sound", "small")
        get_voice.setAutoDefault(False)
        get_voice.clicked.connect(self._offer_voice)
        grid = spaced_grid(12, 12)
        for place, control in enumerate((self._aspect, self._device, self._first, self._last)):
            grid.addLayout(field(control.accessibleName(), control.objectName(), control), *divmod(place, 2))
            grid.setColumnStretch(place % 2, 1)
        self.setLayout(column(grid, row(self._voice, STRETCH, get_voice), spacing=12))

    @property
    def options(self) -> ExportOptions:
        speaks = self._voice.isChecked() and self._can_speak
        return ExportOptions(self._aspect.value, self._device.value, self._first.value, self._last.value, speaks)

    @property
    def _can_speak(self) -> bool:
        return self._holds_sound and has_engine() and bool(installed_voices())

    def fit_to(self, suffix: str) -> None:
        self._holds_sound = suffix != ".gif" and has_video()
        self._voice.setEnabled(self._can_speak)

    def _offer_voice(self) -> None:
        dialog = VoiceDialog(self._look, self)
        dialog.downloaded.connect(self._use_voice)
        dialog.open()

    def _use_voice(self) -> None:
        self._voice.setChecked(True)
        self._voice.setEnabled(self._can_speak)
