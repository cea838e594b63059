"""An avatar's real voice, kept in step with the runtime's timeline, and its mute button."""

from functools import cached_property
from getpass import getuser
from pathlib import Path
from tempfile import gettempdir

from PySide6.QtCore import QLockFile

from anchorlab.agents.profile import Voice
from anchorlab.protocol.values import Speech
from anchorlab.ui.surfaces.avatar.engine import SpeechEngine
from anchorlab.ui.surfaces.avatar.natural_voice import NaturalVoice
from anchorlab.ui.surfaces.avatar.synthesiser import Phrase
from anchorlab.ui.surfaces.chat.header import toggle
from anchorlab.ui.widgets.badge import Pill
from anchorlab.viewmodel.avatar.scene import Moment
from anchorlab.viewmodel.avatar.speech import Utterance, utterance_at
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Badge


class Speaker:
    def __init__(self, name: str, look: Look) -> None:
        self._name, self._look = name, look
        self._engine = SpeechEngine.shared() if look.audible else None
        self._natural = NaturalVoice.shared() if look.audible else None
        self._begun: Utterance | None = None
        self._has_floor = False
        self.note = Pill(look, name="voice-note", flat=True)
        self.button = toggle(look, "mute", look.gettext("Mute"), "sound")
        self.button.toggled.connect(self._mute)
        self.button.setChecked(self._engine is not None and name in self._engine.muted)

    @cached_property
    def _floor(self) -> QLockFile:
        """The lock that is held while speaking, so that only one avatar is audible, even among processes."""
        lock = QLockFile(str(Path(gettempdir()) / f"anchorlab-voice-{getuser()}.lock"))
        lock.setStaleLockTime(0)  # a long reply is not stale; a dead process's lock still is
        return lock

    @property
    def mouth(self) -> float | None:
        """How far the natural voice opens the mouth, while it speaks for this avatar."""
        is_speaker = self._engine is not None and self._engine.last_speaker == self._name
        return self._natural.mouth if self._natural and is_speaker else None

    def follow(self, moment: Moment, speech: Speech | None, voice: Voice, speed: float, *, is_running: bool) -> None:
        if (engine := self._engine) is None or (natural := self._natural) is None:
            return
        is_heard = (engine.ready or natural.is_ready) and not self.button.isChecked() and is_running and speed == 1
        if is_heard and moment.utterance and moment.speaking:
            self._say(engine, natural, moment.utterance, voice)
            following = utterance_at(speech, moment.utterance.end_ms) if speech else None
            if following and following.rest and (line := natural.line_for(following, voice.name)):
                natural.prepare(line)
        elif is_heard and moment.spoken:
            self._yield_floor()
        else:
            self.hush()
        self.note.draw(self._why_silent("" if natural.is_ready else engine.problem, speed))

    def hush(self) -> None:
        self._yield_floor()
        if self._engine and self._engine.last_speaker == self._name:
            self._engine.last_speaker = ""
            self._engine.say(None)
            if self._natural is not None:
                self._natural.hush()

    def _say(self, engine: SpeechEngine, natural: NaturalVoice, utterance: Utterance, voice: Voice) -> None:
        """Start speaking a sentence. Each sentence starts once, from the word that the timeline has reached."""
        if self._begun and self._begun.start_ms == utterance.start_ms:
            return
        if self._begun and utterance.start_ms < self._begun.end_ms:  # the next turn cuts in
            self.hush()
        self._begun = utterance
        self._has_floor = self._has_floor or self._floor.tryLock(0)
        if self._has_floor and utterance.rest:
            engine.last_speaker = self._name
            if line := natural.line_for(utterance, voice.name):
                natural.say(line)
            elif engine.ready:
                engine.say(Phrase(utterance.rest, utterance.chinese, voice.name, voice.rate, voice.pitch))

    def _yield_floor(self) -> None:
        self._begun = None
        if self._has_floor:
            self._has_floor = False
            self._floor.unlock()

    def _why_silent(self, problem: str, speed: float) -> Badge | None:
        _ = self._look.gettext
        if self.button.isChecked() or self._look.audience:
            return None
        if problem:
            advice = _("On Linux, install speech-dispatcher and espeak-ng.")
            return Badge(_("Captions only: no speech engine is working"), "muted", "mute", f"{problem}. {advice}")
        return Badge(_("Captions only: the voice needs 1× speed"), "muted", "mute") if speed != 1 else None

    def _mute(self, muted: bool) -> None:
        _ = self._look.gettext
        self.button.relabel(_("Unmute") if muted else _("Mute"), "mute" if muted else "sound")
        if self._engine:
            (self._engine.muted.add if muted else self._engine.muted.discard)(self._name)
        self.hush()
