"""What a person did to a real app, kept as steps that do it again."""

import time

from msgspec.structs import replace

from anchorlab.own_app.model.turns import Turn
from anchorlab.own_app.privacy import public_address, public_command
from anchorlab.scenario import app_steps
from anchorlab.scenario.app import App, Field
from anchorlab.scenario.format import Wait
from anchorlab.sim.actions import Step

_LONGEST_IDLE_MS = 2_000  # time to save; a longer pause with nothing wrong changes nothing


class Recorder:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._says: dict[Turn, int] = {}  # each one's place in the steps
        self._last_s, self._was_disturbed = time.monotonic(), False

    def add(self, step: Step, *, is_disturbed: bool, turn: Turn | None = None) -> None:
        """Record a step, after the wait that led to it.

        `is_disturbed` says whether a fault is on after this step; the length of an outage is kept as it was.
        """
        running = [(each, run.written) for each in self._says for run in each.runs if run.ending is None]
        pause_ms, self._last_s = int(round(time.monotonic() - self._last_s, 1) * 1000), time.monotonic()
        # A step in mid-reply is replayed at the same word, not after the same time.
        unheld = [(each, words) for each, words in running if words and self._say(each).hold_at is None]
        for each, words in unheld:
            self.amend(each, hold_at=words)
        if pause_ms and self.steps and not unheld:
            self.steps.append(Wait(pause_ms if self._was_disturbed else min(pause_ms, _LONGEST_IDLE_MS)))
        if turn is not None:
            self._says[turn] = len(self.steps)
        self.steps += [step, app_steps.Release()] if unheld else [step]
        self._was_disturbed = is_disturbed

    def note_finished(self, turn: Turn) -> None:
        if turn in self._says and not self._was_disturbed:
            self.steps.append(Wait(until="settled"))
            self._last_s = time.monotonic()

    def amend(self, turn: Turn, **fields: object) -> None:
        if turn in self._says:
            self.steps[self._says[turn]] = replace(self._say(turn), **fields)

    def _say(self, turn: Turn) -> app_steps.Say:
        say = self.steps[self._says[turn]]
        assert isinstance(say, app_steps.Say)
        return say


def shareable(app: App) -> App:
    """Return the app without its secrets. What was typed to log in is then read from ANCHORLAB_LOGIN_1, and so on."""
    login = tuple(
        replace(step, fill=Field(step.fill.field, env=step.fill.env or f"ANCHORLAB_LOGIN_{number}"))
        if step.fill
        else step
        for number, step in enumerate(app.login, 1)
    )
    return replace(app, address=public_address(app.address), start=public_command(app.start), login=login)
