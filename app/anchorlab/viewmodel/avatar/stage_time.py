"""An avatar's sense of time on a stage, where the story's clock is often held."""

from anchorlab.protocol.values import Speech
from anchorlab.sim.surface_kinds import kind_of
from anchorlab.sim.world import World
from anchorlab.surface.client import SurfaceClient


class StageTime:
    """The character breathes by the audience's time, and finishes its sentences while the clock stands still."""

    def __init__(self) -> None:
        self.shown_ms = 0
        self.posed_ms = -10_000  # the `shown_ms` at which its pose last changed
        self.speech_ms = 0  # the virtual time that its speech has reached
        self.is_running = False  # speech moves at its natural pace, so a voice can follow it
        self.speech: Speech | None = None  # what it is saying
        self.mouth: float | None = None  # how far a clip's sound opens it
        self._activity_at_ms: int | None = None

    def advance(self, client: SurfaceClient, now_ms: int, elapsed_ms: int, *, speaks: bool) -> None:
        self.shown_ms += elapsed_ms
        self.is_running = speaks
        if client.thread and client.thread.activity_at_ms != self._activity_at_ms:
            self._activity_at_ms, self.posed_ms = client.thread.activity_at_ms, self.shown_ms
        speech, before = client.speech, self.speech
        if speech is None or before is None or before.turn.turn_id != speech.turn.turn_id:
            self.speech_ms = now_ms
        else:
            self.speech_ms = max(now_ms, min(self.speech_ms + (elapsed_ms if speaks else 0), speech.end_ms))
        self.speech = speech

    def come_to_rest(self) -> None:
        """Finish the change of pose and the speech at once, as a still picture wants them."""
        self.shown_ms, self.posed_ms = 0, -10_000
        self.speech_ms = self.speech.end_ms if self.speech else self.speech_ms

    @property
    def left_ms(self) -> int:
        """How long it has still to speak."""
        return max(0, self.speech.end_ms - self.speech_ms) if self.speech else 0


class StageTimes(dict[str, StageTime]):
    """The time of each running surface that speaks."""

    def advance(self, world: World, elapsed_ms: int, *, speaks: bool) -> None:
        for name, surface in world.surfaces.items():
            if surface.client is None or surface.frozen or kind_of(name).screen != "avatar":
                self.pop(name, None)
            else:
                self.setdefault(name, StageTime()).advance(
                    surface.client, world.clock.now_ms, elapsed_ms, speaks=speaks
                )

    def has_said_all(self, client: SurfaceClient) -> bool:
        """Whether the stage has finished a speech that, by the held clock, this surface still hears."""
        speech, thread = client.speech, client.thread
        if speech is None or thread is None or thread.provisional:
            return False
        finished = (time.speech for time in self.values() if time.speech and not time.left_ms)
        return any(said.turn.turn_id == speech.turn.turn_id for said in finished)

    @property
    def left_ms(self) -> int:
        return max((time.left_ms for time in self.values()), default=0)
