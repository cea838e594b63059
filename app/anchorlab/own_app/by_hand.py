"""A run that a person drives: they use the pages themselves, and the lab applies their faults and records it all."""

import asyncio
from contextlib import suppress
from functools import partial

from anchorlab.own_app import controls
from anchorlab.own_app.app_under_test import AppUnderTest
from anchorlab.own_app.device import Gesture
from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.model.turns import Turn, squeezed, unique_reply
from anchorlab.own_app.participant import Participant
from anchorlab.own_app.recorder import Recorder
from anchorlab.own_app.run import AppRun
from anchorlab.scenario import app_steps
from anchorlab.scenario.app_steps import SERVER
from anchorlab.sim import actions

HOLD_AT = 6
_WORDS_PER_S = 3.0  # slow enough to press a button in mid-reply
_LOOK_S = 0.25


class HandRun:
    def __init__(self, app: AppUnderTest) -> None:
        self.run, self.recorder = AppRun(app), Recorder()
        self.holds_replies = False
        self._app = app
        self._last_used = ""
        self._heard_late = ""  # the model was asked for it before the page had reported the send
        self._has_chatted = self._has_logged_in = False
        self._finished: set[Turn] = set()
        self._drafts: dict[str, str] = {}  # as last recorded

    async def watch(self) -> None:
        """Keeps the pages' state current, and answers what nobody typed, such as a suggestion. Cancel it to pause."""
        self._app.model.plan_unexpected = self._plan_unexpected
        try:
            while True:
                for device in [each for each in self.run.devices.values() if not each.is_crashed]:
                    with suppress(CannotTry):
                        await self._look_at(device)
                self._note_finished()
                await asyncio.sleep(_LOOK_S)
        finally:
            self._app.model.plan_unexpected = None

    async def add_device(self, kind: str) -> str:
        """Open another device where the first one is, logged in as that is. Returns its name."""
        devices = self.run.devices
        first = next((each for each in devices.values() if each.page.view.is_loaded and not each.is_crashed), None)
        storage = await first.page.device.storage() if first else self._app.login
        name = next(
            name for name in (kind, *(f"{kind}-{n}" for n in range(2, len(devices) + 3))) if name not in devices
        )
        device = self.run.add_device(name, storage, first.conversation if first else [])
        device.page.device.listen(self._app.app.selectors, partial(self._hear, device))
        device.page.device.open(first.page.device.address if first else self._app.app.address)
        self._record(app_steps.Launch(name, first.name if first else None))
        return name

    async def apply(self, step: actions.Action) -> None:
        """Apply a step, and record it. Raises `CannotTry` and `CannotApply`."""
        for device in self.run.devices.values():
            if self._has_chatted and device.page.view.draft != self._drafts.get(device.name, ""):
                self._drafts[device.name] = device.page.view.draft
                self._record(actions.Type(device.name, device.page.view.draft))
        is_fault = isinstance(step, actions.OnLink | app_steps.Crash | actions.Freeze) and step.verb != "heal"
        self._record(step, is_fault=is_fault, mends=step.verb in ("heal", "launch", "thaw"))
        await self.run.apply(step)

    def break_replies(self) -> None:
        """Break off every stream that is under way, at its next word."""
        for turn in (each.turn for each in self.run.exchanges if each.turn.is_running):
            turn.fail_after = turn.runs[-1].written
            self.recorder.amend(turn, fail_after=turn.fail_after)
            if turn.is_held:
                self._record(app_steps.Release())
            turn.released.set()

    def steps(self) -> list[actions.Step]:
        """What was done, and then what should hold: replayed on an app with a bug, they fail."""
        run = self.run
        undoing: list[actions.Step] = [
            actions.Heal(each.name) for each in run.devices.values() if each.faults.is_blocked
        ]
        undoing += [] if self._app.is_server_running else [app_steps.Launch(SERVER)]
        undoing += [app_steps.Release()] if any(each.turn.is_held for each in run.exchanges) else []
        checks = []
        for device in (each for each in run.devices.values() if not each.is_crashed):
            said, draft = tuple(each.turn.message for each in device.conversation), self._drafts.get(device.name)
            if said and self._app.app.own_model:
                checks.append(app_steps.Expect(device.name, shows=said, draft=draft or None))
            elif said or draft:
                checks.append(app_steps.Expect(device.name, thread="whole" if said else None, draft=draft or None))
        return [*self.recorder.steps, *undoing, *checks]

    def _record(
        self, step: actions.Step, turn: Turn | None = None, *, is_fault: bool = False, mends: bool = False
    ) -> None:
        has_faults = any(each.faults.active or each.is_crashed for each in self.run.devices.values())
        self.recorder.add(step, is_disturbed=is_fault or (has_faults and not mends), turn=turn)

    async def _look_at(self, device: Participant) -> None:
        if device.page.device.is_dead:
            device.is_crashed = True
            return
        view = await device.page.look()
        self._has_chatted |= bool(view.draft)
        if self._has_logged_in and view.composer and not self._has_chatted:
            self._app.login = await device.page.device.storage()

    def _note_finished(self) -> None:
        for turn in (each.turn for each in self.run.exchanges if each.turn not in self._finished):
            if turn.runs and not turn.is_running:
                self._finished.add(turn)
                self.recorder.note_finished(turn)

    def _hear(self, device: Participant, gesture: Gesture) -> None:
        view, self._last_used = device.page.view, device.name
        if gesture.draft is None:  # there is no chat yet, so this is the way in, which is never recorded
            self._has_logged_in = True
            return
        control, idle = gesture.control, device.page.idle_controls
        if control is None or (gesture.draft.strip() and controls.is_send(control, view)):
            late, self._heard_late = self._heard_late, ""
            if gesture.draft.strip() and squeezed(gesture.draft) not in late:
                self._say(device, gesture.draft.strip())
        elif device.conversation and controls.is_stop(control, view, idle):
            device.conversation[-1].words_at_stop = device.reply(device.conversation[-1]).words
            self.run.timeline.mark("page", device.name, "event", "Stop")
            self._record(actions.Stop(device.name))
        elif control.name and not control.is_in_dialog:
            self._record(app_steps.Click(device.name, control.name.partition("\n")[0]))

    def _say(self, device: Participant, text: str) -> None:
        last = device.conversation[-1].turn if device.conversation else None
        if last is not None and not last.runs and last.message == text and not self._app.app.own_model:
            return  # Enter did not send it, or it was pressed twice
        self._has_chatted, self._drafts[device.name] = True, ""
        hold_at = HOLD_AT if self.holds_replies else None
        turn = Turn(text, unique_reply(self.run.new_number()), hold_at, words_per_s=_WORDS_PER_S)
        device.page.note_idle_controls()
        self._record(app_steps.Say(device.name, text, hold_at=hold_at, pace=_WORDS_PER_S), turn)
        self.run.plan(device, turn)
        device.faults.expect_send(text, self._app.habits.preparations)
        self.run.timeline.mark("page", device.name, "event", "sent")

    def _plan_unexpected(self, message: str) -> None:
        is_planned = any(squeezed(each.turn.message) in message for each in self.run.exchanges)
        device = self.run.devices.get(self._last_used) or next(iter(self.run.devices.values()), None)
        if not is_planned and device is not None:
            self._say(device, message)
            self._heard_late = message
