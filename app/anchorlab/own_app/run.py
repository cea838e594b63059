"""One run on a real app: its devices and conversations, and what each verb does to them."""

import asyncio
import re
from collections.abc import Iterator

from anchorlab.own_app.app_under_test import AppUnderTest
from anchorlab.own_app.device import Storage
from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.model.turns import ModelRun, Turn, unique_reply
from anchorlab.own_app.notices import outlines
from anchorlab.own_app.page import Page
from anchorlab.own_app.participant import Exchange, Participant
from anchorlab.own_app.sightings import letters, sighting
from anchorlab.own_app.timeline import Entry, Timeline
from anchorlab.scenario import app_steps
from anchorlab.scenario.app_steps import SERVER
from anchorlab.sim import actions

_NUMBER = re.compile(r"apple(\d{5})")
_SECOND_REPLY_S = 1.5  # beyond thrice the usual time, a second request is waiting for the first


class AppRun:
    """Holds one run's devices, and applies its steps.

    With `is_numbered`, each message ends in a number of its own, so that no two runs say the same.
    """

    def __init__(self, app: AppUnderTest, *, is_numbered: bool = False, numbers: Iterator[int] | None = None) -> None:
        self.app, self.timeline = app, Timeline()
        self.devices: dict[str, Participant] = {}
        self.exchanges: list[Exchange] = []
        self.typed: dict[str, str] = {}  # what was really typed for each step's text
        self.has_faults, self.is_alone = False, True
        self._is_numbered, self._numbers = is_numbered, numbers or app.numbers
        self._is_said = re.compile(r"(?:[a-z]+\d{5} ?)+")
        self._writing: dict[ModelRun, Entry] = {}
        self._server_down: Entry | None = None
        self.learns_habits = False  # nothing goes wrong in this run, so what the page does is its usual way
        self.sent_s = 0.0  # on the timeline, of the last message

    def close(self) -> None:
        for exchange in self.exchanges:
            self.app.model.forget(exchange.turn)
        for device in self.devices.values():
            device.page.close()
        self.devices.clear()

    def device(self, name: str, *, may_be_crashed: bool = False) -> Participant:
        if name not in self.devices or (self.devices[name].is_crashed and not may_be_crashed):
            raise actions.CannotApply(f"{name} is not running; launch it first")
        return self.devices[name]

    async def apply(self, step: actions.Action) -> None:
        """Do one step.

        Raises `CannotApply` for a step that makes no sense now, and `CannotTry` if the lab could not do it.
        """
        match step:
            case app_steps.Launch() | app_steps.Crash() if step.node == SERVER:
                await self._on_server(step)
            case app_steps.Launch():
                await self._launch(step)
            case app_steps.Crash():
                await self._crash(self.device(step.node))
            case app_steps.Say():
                await self._say(self.device(step.surface), step)
            case app_steps.Release():
                await self._release(step.pace)
            case actions.OnLink():
                await self._on_link(self.device(step.link, may_be_crashed=True), step)
            case actions.Quit():
                self.device(step.surface, may_be_crashed=True).page.close()
                del self.devices[step.surface]
            case actions.OnSurface():
                await self._on_page(self.device(step.surface), step)

    async def begin_faults(self) -> None:
        """Note that faults begin now. Error text is whatever the pages show from now on, and did not before."""
        self.has_faults = True
        for device in self.devices.values():
            if device.notices is None and not device.is_crashed:
                await device.page.look()
                device.watch_for_notices()

    def plan(self, device: Participant, turn: Turn) -> Exchange:
        """Has the model answer a message that is about to be sent from this device."""
        earlier = device.text.count(letters(turn.message)), min(sighting(turn, device.text).counts)
        own = sum(letters(turn.message) == letters(each.turn.message) for each in device.conversation)
        exchange = Exchange(turn, device.name, max(0, earlier[0] - own), earlier[1])
        self.exchanges.append(exchange)
        device.conversation.append(exchange)
        self.app.model.plan(turn, self._note_model)
        said = (re.escape(text) for each in self.exchanges for text in (each.turn.message, each.turn.reply))
        self._is_said = re.compile("|".join((r"(?:[a-z]+\d{5} ?)+", *said)))
        return exchange

    def may_be_queued(self) -> bool:
        return self.app.queue.is_busy_beside(self)

    def new_number(self) -> int:
        number = next(self._numbers)
        self.app.owners[number] = self
        return number

    # Nodes

    async def _on_server(self, step: app_steps.Launch | app_steps.Crash) -> None:
        if isinstance(step, app_steps.Crash):
            await self.begin_faults()
            self._server_down = self.timeline.begin("server", "", "fault", "killed")
            await self.app.kill_server()
            return
        await self.app.start_server()
        if self._server_down is not None:
            self.timeline.end(self._server_down)

    def add_device(self, name: str, storage: Storage, conversation: list[Exchange]) -> Participant:
        device = self.devices[name] = Participant(name, self.app, self.timeline, storage, conversation)
        device.page.on_view = lambda: self._take_in_view(device)
        return device

    async def _launch(self, step: app_steps.Launch) -> None:
        name, app = step.node, self.app
        if name in self.devices:
            if not self.devices[name].is_crashed:
                raise actions.CannotApply(f"{name} is running already")
            self.devices[name].is_crashed = False
            return await self._reload(self.devices[name], "opened again")
        if step.like is not None:
            first = self.device(step.like)
            await first.page.settle()  # it may be about to put the conversation in its address
            page = self.add_device(name, await first.page.device.storage(), first.conversation).page
            await page.open(first.page.device.address, is_first=False)
            self.timeline.mark("page", name, "event", "opened")
            return await self._require_log_in(page)
        page = self.add_device(name, app.login, []).page
        await page.open(app.app.address)
        await page.perform(app.app.open)
        if app.app.open:
            await page.settle()
        await page.close_dialogs(is_first_run=True)
        if page.view.composer is None or _NUMBER.search(self.devices[name].text):
            await page.start_new_chat()
        return await page.find_composer()

    async def _require_log_in(self, page: Page) -> None:
        if page.view.is_log_in:
            await page.find_composer()

    async def _crash(self, device: Participant) -> None:
        await self.begin_faults()
        device.page.device.kill()
        for _ in range(1000):
            if device.page.device.is_dead:
                device.is_crashed = True
                self.timeline.mark("page", device.name, "bad", "killed")
                return
            await asyncio.sleep(0.01)
        raise CannotTry("The page's process could not be killed", may_be_load=True)

    async def _reload(self, device: Participant, label: str) -> None:
        self.timeline.mark("page", device.name, "event", label)
        await device.page.reload()
        await self._require_log_in(device.page)
        if device.page.view.has_dialog and not (device.notices and device.notices.showing):
            await device.page.close_dialogs()

    # What a person does

    async def _on_page(self, device: Participant, step: actions.OnSurface) -> None:
        page = device.page
        match step:
            case app_steps.Reload():
                await self.begin_faults()
                await self._reload(device, "reload")
            case actions.Type():
                if not await page.type(self._text_for(step.text, self.new_number()), self.app.patience_s):
                    raise CannotTry("The text box could not be used", may_be_load=True)
                self.timeline.mark("page", device.name, "event", "typed")
            case actions.Stop():
                await self._stop(device)
            case app_steps.Click():
                await page.click(step.control)
            case app_steps.Press():
                page.device.press(step.key)
            case actions.Freeze() | actions.Thaw():
                await self.begin_faults()
                device.is_asleep = isinstance(step, actions.Freeze)
                page.device.set_asleep(device.is_asleep)
                self.timeline.mark("page", device.name, "event", step.verb)

    def _text_for(self, text: str, number: int) -> str:
        self.typed[text] = f"{text} {number}" if self._is_numbered and text else text
        return self.typed[text]

    async def _say(self, device: Participant, step: app_steps.Say) -> None:
        page, number, is_offline = device.page, self.new_number(), device.faults.is_blocked
        text = self._text_for(step.text, number)
        turn = Turn(text, step.reply or unique_reply(number), step.hold_at, step.fail_after, step.pace)
        if self.has_faults and not is_offline:
            await page.until(lambda: not page.looks_busy, self.app.patience_s)
        is_typed = await page.type(text, 0.5 if self.has_faults else self.app.patience_s)
        if not is_typed and not self.has_faults:
            await page.find_composer()
            advice = "The app may want a model or a key chosen."
            raise CannotTry("The text box stayed disabled", advice, may_be_load=True)
        if "lose_answer" in device.faults.active:
            await page.keep_connection_ready()
        waiting = [each.turn for each in self.exchanges if each.turn.is_held]
        exchange = self.plan(device, turn)
        exchange.is_refused, self.sent_s = not is_typed, self.timeline.now_s
        if step.fail_after is not None and step.hold_at is None:
            device.watch_for_notices()
        if is_typed:
            self.app.queue.note_send(self, turn)
            device.faults.expect_send(text, self.app.habits.preparations)
            self.timeline.mark("page", device.name, "event", "sent")
            is_healthy = not device.faults.active
            await page.send(lambda: bool(turn.runs or device.copies(exchange)), may_try_again=is_healthy)
        if is_offline or not is_typed or self.app.app.own_model or (self.has_faults and step.hold_at is None):
            return
        if waiting:
            await self._require_second_reply(page, turn, waiting)
        if not await page.until(lambda: turn.runs, self.app.patience_s, self.may_be_queued):
            raise self._why_unasked(device, exchange)
        self.app.habits.ask_s = self.app.habits.ask_s or self.timeline.now_s - self.sent_s
        if step.hold_at is not None:
            await self._wait_at_hold(device, exchange)
        if step.fail_after is not None:
            await self.begin_faults()

    def _why_unasked(self, device: Participant, exchange: Exchange) -> CannotTry:
        if device.has_draft_of(exchange) and not device.copies(exchange):
            advice = "Set `selectors: {send: ...}` in an app file (--app). The app may also want a model chosen."
            return CannotTry("Neither Enter nor a Send button sent the message", advice, may_be_load=True)
        return self.app.why_model_is_unasked()

    async def _require_second_reply(self, page: Page, turn: Turn, waiting: list[Turn]) -> None:
        app = self.app
        brief_s = min(app.patience_s, _SECOND_REPLY_S + 3 * app.habits.ask_s)  # other runs are queuing meanwhile
        if await page.until(lambda: turn.runs, app.patience_s if self.is_alone else brief_s):
            return
        if app.queue.answers_at_once and await page.until(lambda: turn.runs, app.patience_s, self.may_be_queued):
            return
        for each in (*waiting, turn):
            each.released.set()
        cause = "The app answers one request at a time, so two replies could not be under way together"
        raise CannotTry(cause, "Raise its limit of concurrent requests to try this.")

    async def _wait_at_hold(self, device: Participant, exchange: Exchange) -> None:
        def words() -> int:
            return max(each.reply(exchange).words for each in self.devices.values())

        page, turn = device.page, exchange.turn
        await page.until(lambda: (turn.is_held and words()) or not turn.is_running, self.app.patience_s)
        for other in self.devices.values():
            if other is not device and not other.is_crashed:
                await other.page.look()
        if not any(run.prompt.is_streamed for run in turn.runs):
            raise CannotTry("The app asked the model without streaming, so no fault can land in mid-reply")
        if not turn.is_held:
            raise CannotTry("The app closed the model's request before the reply was half written", may_be_load=True)
        if not words():
            raise self._why_unseen(device, turn)
        await page.until(lambda: words() >= (turn.hold_at or 0), 1)  # some pages keep the last word back

    def _why_unseen(self, device: Participant, turn: Turn) -> CannotTry:
        if sighting(turn, letters(device.page.view.beside)).words:
            advice = "Set `selectors: {thread: ...}` in an app file (--app)."
            return CannotTry("The reply appeared only in what the lab took for a sidebar", advice)
        cause = f"The model had written {turn.hold_at} words, and the page showed none of them"
        return CannotTry(cause, "The reply must stream; a proxy or compression may be buffering it.", may_be_load=True)

    async def _release(self, words_per_s: float | None) -> None:
        held = [each.turn for each in self.exchanges if not each.turn.released.is_set()]
        for turn in held:
            turn.words_per_s = words_per_s or turn.words_per_s
            turn.released.set()

    async def _stop(self, device: Participant) -> None:
        if not device.conversation or not device.conversation[-1].turn.is_running:
            raise actions.CannotApply("no reply is under way to stop; give the `say` a `hold_at`")
        await self.begin_faults()
        page, exchange = device.page, device.conversation[-1]
        is_named = await page.press_stop()
        before = page.view.controls
        exchange.words_at_stop = device.reply(exchange).words
        self.timeline.mark("page", device.name, "event", "Stop")
        if not await page.until(lambda: not exchange.turn.is_running, 0.7):
            # The server must have heard of it before the model goes on, however busy the machine.
            await page.until(lambda: not exchange.turn.is_running, 2 * max(page.typing_s, self.app.habits.ask_s) - 0.7)
            await page.settle()
        if exchange.turn.is_running and not is_named and page.view.controls == before:
            advice = "Set `selectors: {stop: ...}` in an app file (--app)."
            raise CannotTry("The control that the lab took for Stop did nothing", advice)

    # The network

    async def _on_link(self, device: Participant, step: actions.OnLink) -> None:
        if not isinstance(step, actions.Heal):
            await self.begin_faults()
        device.faults.apply(step)

    # Watching

    def _take_in_view(self, device: Participant) -> None:
        device.take_in_view(self.exchanges, self._is_said)
        if self.learns_habits and self.exchanges:  # a red Stop button, say, is no error
            self.app.habits.usual_lines |= outlines((*device.page.view.thread, *device.page.view.beside))
        numbers = (*_NUMBER.findall(device.text), *re.findall(r"\d{5}", device.page.view.draft))
        if any(self.app.owners.get(int(number), self) is not self for number in numbers):
            self.app.shows_other_runs.set()

    def _note_model(self, turn: Turn, run: ModelRun) -> None:
        self.app.queue.note_run(self, turn, run)
        if run not in self._writing:
            self._writing[run] = self.timeline.begin("model", "", "work", "")
            for device in self.devices.values():
                if device.conversation and device.conversation[-1].turn is turn:
                    device.faults.note_model_asked()
        entry = self._writing[run]
        entry.label = f"{run.written} words written" if run.ending in (None, "finished") else f"{run.written} words"
        if run.ending is not None:
            self.timeline.end(entry)
            if run.ending != "finished":
                self.timeline.mark("model", "", "bad" if run.ending == "broken" else "event", run.ending)
