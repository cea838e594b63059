"""The avatar's natural voice as a clip's sound."""

import subprocess
from dataclasses import dataclass

import msgspec

from anchorlab.export.frames import ExportError
from anchorlab.scenario.player import Player
from anchorlab.viewmodel.avatar.speech import Utterance, utterance_at
from anchorlab.voice.recordings import COMMAND, Line, RecordedLine, byte_at, mouth_at
from anchorlab.voice.voices import INSTALL_HINT, has_engine, installed_voices, voice_for

_LONGEST_LAG_MS = 600  # a sentence may start this late; after that it cuts off the one before
_ENDING_MS = 100  # speech that stops this close to its end was not interrupted


@dataclass
class _Spoken:
    surface: str
    line: Line
    at_ms: int
    cut_ms: int | None = None


class Soundtrack:
    """Collects what the avatars say during the dry run, and then records it."""

    def __init__(self, alone: str) -> None:
        if not has_engine():
            raise ExportError(f"--voice needs Piper. Install it with: {INSTALL_HINT}")
        self._alone, self._voices = alone, installed_voices()
        self._spoken: list[_Spoken] = []
        self._saying: tuple[str, Utterance, int] | None = None  # the surface, its sentence, and the speech left
        self._sound = bytearray()

    def listen(self, player: Player, at_ms: int) -> None:
        """Note what is being said at this frame. One avatar is heard at a time, as in the lab."""
        before, self._saying = self._saying, None
        for name, time in player.avatars.items():
            is_heard = self._alone in ("", name) and time.is_running and time.left_ms
            if is_heard and time.speech and (utterance := utterance_at(time.speech, time.speech_ms)):
                self._saying = name, utterance, time.left_ms
                break
        now = self._saying
        if before is not None and now is None and before[2] > _ENDING_MS:
            for spoken in self._spoken[-2:]:
                spoken.cut_ms = spoken.cut_ms or at_ms
        if now is not None and now[1].rest and (before is None or before[1].start_ms != now[1].start_ms):
            self._spoken.append(_Spoken(now[0], self._line(player, *now[:2]), at_ms))

    def record(self) -> None:
        lines = b"".join(msgspec.json.encode(spoken.line) + b"\n" for spoken in self._spoken)
        done = subprocess.run(COMMAND, input=lines, capture_output=True, check=False)
        recordings = [msgspec.json.decode(answer, type=RecordedLine) for answer in done.stdout.splitlines()]
        problem = next((recording.problem for recording in recordings if recording.problem), "")
        if problem or len(recordings) < len(self._spoken):
            raise ExportError(f"The voice failed: {problem or done.stderr.decode(errors='replace')[-300:]}")
        for spoken, recording in zip(self._spoken, recordings, strict=True):
            start = min(max(byte_at(spoken.at_ms), len(self._sound)), byte_at(spoken.at_ms + _LONGEST_LAG_MS))
            self._sound = self._sound[:start].ljust(start, b"\0") + recording.sound
            if spoken.cut_ms is not None:
                del self._sound[byte_at(spoken.cut_ms) :]

    def between(self, start_ms: float, end_ms: float) -> bytes:
        start, end = byte_at(start_ms), byte_at(end_ms)
        return bytes(self._sound[start:end]).ljust(end - start, b"\0")

    def mouths(self, at_ms: float) -> dict[str, float]:
        """How far the mouth of the avatar that spoke last is open."""
        speaker = next((spoken.surface for spoken in reversed(self._spoken) if spoken.at_ms <= at_ms + 100), None)
        return {speaker: mouth_at(self._sound, at_ms)} if speaker else {}

    def _line(self, player: Player, surface: str, utterance: Utterance) -> Line:
        world, language = player.runner.world, "zh" if utterance.chinese else "en"
        client = world.surfaces[surface].client
        profile = world.profiles.get(client.conversation[0]) if client and client.conversation else None
        if (model := voice_for(language, profile.voice.name if profile else "", self._voices)) is None:
            raise ExportError(
                f"No voice can say “{utterance.text[:60]}”. Download one with: anchorlab voice {language}"
            )
        return Line(str(model), utterance.rest, utterance.rest_ms)
