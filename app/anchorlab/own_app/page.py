"""One device on the app, used as a person would: looking, waiting, typing, and pressing what is there."""

import asyncio
import math
import os
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, nullcontext

import msgspec

from anchorlab.own_app import controls
from anchorlab.own_app.app_under_test import AppUnderTest
from anchorlab.own_app.device import Composer, Control, PageView, Storage, Target
from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.model.turns import squeezed
from anchorlab.own_app.network.link import Link
from anchorlab.own_app.notices import outlines
from anchorlab.own_app.privacy import public_address
from anchorlab.scenario.app import PageStep
from anchorlab.sim.surface_kinds import surface_kind

_LONGEST_COUNTED_S = 0.5  # of one look: the rest was the machine's slowness, which is not the app's
_QUIET_S = 0.6
_NEVER_QUIET_S = 4.0  # a page that polls, or shows a timer
_STREAM_S = 1.5  # a request that is still open after this long is a stream, and no longer awaited
_STARTING_S, _LONGEST_START_S = 3.0, 120.0
_ENTER_S = 2.5
_FAR_ZOOM = 0.33
_DIALOGS = 6


class Page:
    def __init__(self, name: str, app: AppUnderTest, link: Link, storage: Storage) -> None:
        self.name, self.link, self._app = name, link, app
        app.relay.add(link)
        self.device = app.open_device(name, link, storage)
        self.view = PageView()
        self.on_view: Callable[[], object] = lambda: None
        self.idle_controls: set[tuple[str, str]] = set()
        self._selectors = msgspec.to_builtins(app.app.selectors)
        self.typing_s = 0.0  # how long the last text took to appear, which shows how busy the machine is
        self._changed_s = self._opened_s = 0.0

    def close(self) -> None:
        self.device.close()
        self._app.relay.remove(self.link)

    # Looking

    async def look(self) -> PageView:
        view = msgspec.convert(
            await self.device.ask("read", self._selectors, not self.device.is_watched) or {}, PageView
        )
        if (view.document_id, view.thread, view.is_loaded) != (self.view.document_id, self.view.thread, True):
            self._changed_s = time.monotonic()
        self.view = view
        self.on_view()
        return view

    async def until(
        self, holds: Callable[[], object], patience_s: float, is_excused: Callable[[], object] = lambda: False
    ) -> bool:
        """Look at the page again and again, until a condition holds.

        No patience is used while `is_excused`, or while the page cannot even be read.
        """
        spent_s, first_s = 0.0, time.monotonic()
        await self.look()
        while not holds():
            if spent_s >= patience_s:
                return False
            began_s = time.monotonic()
            await asyncio.sleep(0.05 if began_s - first_s < 1 else 0.2)
            await self.look()
            spent_s += 0 if is_excused() else min(time.monotonic() - began_s, _LONGEST_COUNTED_S)
        return True

    async def settle(self) -> None:
        """Waits until the page has fetched what it wanted, and has stopped changing."""

        def is_quiet() -> bool:
            now_s = time.monotonic()
            awaited = (each for each in self.link.requests if each.method != "CONNECT" and not each.status)
            is_waiting = any(now_s - each.began_s < _STREAM_S for each in awaited)
            return not is_waiting and now_s - max(self.link.active_s, self._changed_s) >= _QUIET_S

        await self.until(is_quiet, _NEVER_QUIET_S, self._is_starting)

    def _is_starting(self) -> bool:
        """A large page goes on fetching new things long after it has loaded. One that polls only repeats itself."""
        now_s = time.monotonic()
        return now_s - self.link.novel_s < _STARTING_S and now_s - self._opened_s < _LONGEST_START_S

    @asynccontextmanager
    async def zoomed_out(self) -> AsyncIterator[None]:
        """Zoom the page out for the length of the block. Some pages draw only the part of a thread that is in view."""
        self.device.zoom(_FAR_ZOOM)
        try:
            yield
        finally:
            self.device.zoom(1)
        await self.look()

    @property
    def looks_busy(self) -> bool:
        is_locked = self.view.composer is not None and not self.view.composer.is_enabled
        stop = controls.named_stop_control(self.view, self.idle_controls)
        return is_locked or (stop is not None and controls.appearance(stop) not in self.idle_controls)

    async def picture(self, masks: Sequence[str] = (), *, still: bool = False) -> bytes:
        secrets = [secret for secret in self._app.secrets if secret]
        return await self.device.picture((*self._app.app.masks, *masks), secrets, still=still)

    # Loading

    async def open(self, address: str, *, is_first: bool = True) -> None:
        """Load an address.

        Only a few pages make their first load at a time. Later loads do not wait: a reply may be held for them.
        """
        await self._load(lambda: self.device.open(address), address, is_first=is_first)

    async def reload(self) -> None:
        await self._load(self.device.reload, self.device.address)

    async def _load(
        self, navigate: Callable[[], None], address: str, *, is_first: bool = False, may_log_in: bool = True
    ) -> None:
        def is_new() -> bool:
            return self.view.document_id not in ("", before)

        def has_settled_on_something() -> bool:
            view = self.view
            return bool(view.composer or view.has_password or view.has_dialog or controls.new_chat_control(view))

        app, before = self._app, self.view.document_id
        # A development server builds a page when it is first asked for.
        patience_s = max(2 * app.patience_s, app.app.start_patience_ms / 1000 if is_first and app.app.start else 0)
        async with app.load_slots if is_first else nullcontext():
            self._opened_s = time.monotonic()
            self.link.asked_for.clear()
            navigate()
            if not await self.until(lambda: is_new() or self.device.load_error, patience_s):
                raise CannotTry(f"{public_address(address)} did not load within {patience_s:g} s", may_be_load=True)
            await self.until(lambda: self.view.is_loaded or self.view.composer, app.patience_s)
            await self.until(
                lambda: has_settled_on_something() or self.device.load_error, app.patience_s, self._is_starting
            )
            await self.until(lambda: self.view.composer or self.view.has_password or not self._is_starting(), math.inf)
        await self.settle()
        is_answer = self.device.load_error.startswith("HTTP") and not is_first  # such as 404 for a thread that was lost
        if self.device.load_error and not is_answer and not has_settled_on_something():
            cause = f"{public_address(address)} could not be loaded ({self.device.load_error})"
            raise CannotTry(cause, "Open it in a browser. Under --local-only, only loopback is reached.")
        if self.view.is_log_in and app.app.login and app.login.origin and may_log_in:
            await self.log_in()
            app.login = await self.device.storage() if is_first else app.login  # a restart ended the old session
            await self._load(lambda: self.device.open(address), address, may_log_in=False)

    async def log_in(self) -> None:
        await self.perform(self._app.app.login)
        if not await self.until(lambda: self.view.is_loaded and not self.view.is_log_in, self._app.patience_s):
            raise CannotTry("The log-in page was still there after the log-in steps", "Check `login` in the app file.")
        await self.settle()

    async def perform(self, steps: Sequence[PageStep]) -> None:
        for step in steps:
            if step.fill is not None:
                if step.fill.env and step.fill.env not in os.environ:
                    raise CannotTry(f"The environment variable {step.fill.env} is not set", "The app file asks for it.")
                await self.click(step.fill.field, is_field=True)
                self.device.replace_text(os.environ[step.fill.env] if step.fill.env else step.fill.text)
            if step.click is not None:
                await self.click(step.click)
            if step.press is not None:
                self.device.press(step.press)
            await asyncio.sleep((step.wait_ms or 0) / 1000)
            await self.look()

    async def click(self, wanted: str, *, is_field: bool = False) -> None:
        for _ in range(max(1, round(self._app.patience_s / 0.1))):
            target = msgspec.convert(await self.device.ask("locate", wanted, is_field), Target | None)
            if target is not None and target.is_reachable and target.is_enabled:
                self.device.click(target)
                await self.look()
                return
            await asyncio.sleep(0.1)
        cause = f"The page has no {'field' if is_field else 'control'} “{wanted}” that can be used"
        raise CannotTry(cause, "Name it by the words on it, or by a CSS selector.", may_be_load=True)

    async def start_new_chat(self) -> None:
        await self.close_dialogs()
        if control := controls.new_chat_control(self.view):
            self.device.click(control)
            await self.until(lambda: self.view.composer, self._app.patience_s)
            self._changed_s = time.monotonic()
            await self.settle()

    async def close_dialogs(self, *, is_first_run: bool = False) -> None:
        """Gets a first-run dialog or a cookie banner out of the way, with Escape or else with its own button.

        What a first-run dialog says is never taken for an error when it comes back after a reload.
        """

        def is_covered() -> bool:
            return not self.view.composer.is_reachable if self.view.composer else self.view.has_dialog

        for attempt in range(_DIALOGS):
            if not is_covered():
                return
            await self.device.ask("revealComposer", self._selectors)
            before = (await self.look()).controls
            self._app.habits.usual_lines |= outlines(self.view.beside) if is_first_run else set()
            if control := controls.dismiss_control(self.view) if attempt else None:
                self.device.click(control)
            elif is_covered():
                self.device.press("escape")
            await self.until(lambda: not is_covered() or self.view.controls != before, 1)  # noqa: B023
            await self.until(lambda: not is_covered(), 0.5)

    # Chatting

    async def find_composer(self) -> None:
        await self.until(lambda: self.view.composer or self.view.is_log_in, 1, self._is_starting)
        await self.close_dialogs()
        if self.view.is_log_in:
            advice = "Give the steps under `login` in an app file (--app), or log in by hand in the lab."
            raise CannotTry("The page asks for a log-in", advice)
        if self.view.composer is None:
            advice = "Give the chat's own address, or set `open` steps or `selectors: {composer: ...}` in an app file."
            raise CannotTry("The page has no text box to write a message in", advice, may_be_load=True)
        if not self.view.composer.is_reachable:
            advice = "Give the steps that close it under `open` in an app file (--app)."
            raise CannotTry("Something covers the page's text box", advice, may_be_load=True)

    async def type(self, text: str, patience_s: float) -> bool:
        """Type into the composer.

        False if the page offers no text box that can be used. Raises `CannotTry` if the keys had no effect.
        """

        def usable() -> Composer | None:
            return self.view.composer if self.view.composer and self.view.composer.is_enabled else None

        for _ in range(3):  # a page that is still starting may draw its composer anew
            if not await self.until(usable, patience_s):
                return False
            await self.find_composer()
            self.note_idle_controls()
            if composer := usable():
                began_s = time.monotonic()
                self.device.click(composer)
                await self.until(lambda: self.view.composer and self.view.composer.has_focus, 1)
                self.device.replace_text(text)
                if await self.until(lambda: self.view.draft == squeezed(text), 2):
                    self.typing_s = time.monotonic() - began_s
                    return True
        advice = "Set `selectors: {composer: ...}` in an app file (--app)."
        raise CannotTry("What the lab typed did not appear in the text box", advice, may_be_load=True)

    async def send(self, was_taken: Callable[[], bool], *, may_try_again: bool) -> None:
        """Presses Enter, or the Send button where Enter does not send. A second try could double a slow message."""

        def has_left() -> bool:
            return was_taken() or self.view.draft != draft

        def send_button() -> Control | None:
            return controls.send_control(self.view) or controls.unnamed_send_control(self.view)

        def has_new_line() -> bool:
            return self.view.composer is not None and self.view.composer.text.count("\n") > lines

        await self.look()
        self.note_idle_controls()
        draft, lines = self.view.draft, self.view.composer.text.count("\n") if self.view.composer else 0
        by_enter, kind = self._app.habits.sends_by_enter, surface_kind(self.name)
        if by_enter.get(kind) is False or self._selectors["send"]:
            await self.until(send_button, _ENTER_S if may_try_again else 0)
        else:
            self.device.press("enter")
            if kind in by_enter:
                return
            await self.until(lambda: has_left() or has_new_line(), _ENTER_S if may_try_again else 0.3)
            if has_left():
                by_enter[kind] = True
            if has_left() or not (has_new_line() or may_try_again):
                return
            if has_new_line():
                self.device.press("backspace")
                await self.look()
        if button := send_button():
            self.device.click(button)
            if kind not in by_enter and await self.until(has_left, _ENTER_S):
                by_enter[kind] = False

    async def keep_connection_ready(self) -> None:
        """Make sure that the browser has a used connection open.

        A browser repeats a POST only on a connection that it has used before, and having one must not be luck.
        """
        if all(connection.is_busy for connection in self.link.connections):
            active_s = self.link.active_s
            await self.device.ask("askForHead")
            await self.until(lambda: self.link.active_s > active_s, 1)
            await self.settle()

    async def press_stop(self) -> bool:
        """Press Stop. True if the control was named Stop, and False if it was a guess."""
        await self.until(lambda: controls.named_stop_control(self.view, self.idle_controls), 1.5)
        named = controls.named_stop_control(self.view, self.idle_controls)
        control = named if self._selectors["stop"] else controls.stop_control(self.view, self.idle_controls)
        if control is None:
            advice = "If it has one, set `selectors: {stop: ...}` in an app file (--app)."
            raise CannotTry("The lab found no Stop control while the reply was under way", advice)
        self.device.click(control)
        return control is named

    def note_idle_controls(self) -> None:
        if not self.looks_busy or not self.idle_controls:
            self.idle_controls |= {controls.appearance(each) for each in self.view.controls if each.is_enabled}
