"""A real app with the lab around it: the stand-in model, the relay, the server's process, and what runs share."""

import asyncio
import itertools
import os
import random
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import aiohttp

from anchorlab.own_app.device import OpenDevice, Storage
from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.model.server import StandInModel
from anchorlab.own_app.model_queue import ModelQueue
from anchorlab.own_app.network.relay import Relay
from anchorlab.own_app.privacy import public_address, public_command, public_text
from anchorlab.own_app.process import AppProcess
from anchorlab.scenario.app import App

_UNSTARTED_PATIENCE_S = 3.0  # for an app that should be running already
_NOT_READY = (502, 503, 504)


@dataclass
class Habits:
    """What the app was seen to do when nothing was wrong."""

    title: str = ""
    message_copies: int = 1  # how often the thread shows a message; a title may repeat it
    usual_lines: set[str] = field(default_factory=set)
    sends_by_enter: dict[str, bool] = field(default_factory=dict)  # by kind of device; else by its button
    preparations: set[str] = field(default_factory=set)  # requests that carry a message before the one that sends it
    ask_s: float = 0  # from Enter to the model's request


class AppUnderTest:
    def __init__(self, app: App, open_device: OpenDevice, relay_socket: socket.socket, *, local_only: bool) -> None:
        self.app, self.open_device = app, open_device
        self.model, self.relay = StandInModel(), Relay(local_only=local_only)
        self.habits = Habits()
        self.login = Storage()
        self.secrets = [step.fill.text or os.environ.get(step.fill.env, "") for step in app.login if step.fill]
        self.numbers = itertools.count(random.randrange(10_000, 90_000))
        self.owners: dict[int, object] = {}  # the run that each number was given to
        self.shows_other_runs = asyncio.Event()  # a page showed the words of a run that is not its own
        self.queue = ModelQueue()
        self.load_slots = asyncio.Semaphore(max(2, os.cpu_count() or 1))
        self._relay_socket = relay_socket
        self._process: AppProcess | None = None

    @property
    def patience_s(self) -> float:
        return self.app.patience_ms / 1000

    @property
    def is_server_running(self) -> bool:
        return not self.app.start or (self._process is not None and self._process.exit_status is None)

    def public(self, text: str) -> str:
        return public_text(text, self.secrets)

    async def start(self) -> None:
        """Start the relay, the stand-in model and the app's server. Raises `CannotTry`. Call `close` in any case."""
        await self.relay.start(self._relay_socket)
        if not self.app.own_model:
            await self.model.start(self.app.model_port)
        if not self.app.start:
            await self._wait_for_answer(min(_UNSTARTED_PATIENCE_S, self.patience_s))
        elif await self.is_listening():
            cause = f"Something already listens at {public_address(self.app.address)}, before the command has run"
            raise CannotTry(cause, "End it, or leave out --start to check the app that is running.")
        else:
            await self.start_server()

    async def close(self) -> None:
        self.relay.close()
        process, self._process = self._process, None
        try:
            if process is not None:
                await process.stop()
        finally:
            await self.model.close()

    async def start_server(self) -> None:
        if self.is_server_running:
            raise CannotTry("The server is running already")
        if self._process is not None:
            self._process.kill()
        settings = {} if self.app.own_model else self.model.environment
        self._process = AppProcess(self.app.start, Path(self.app.folder), settings)
        await self._wait_for_answer(self.app.start_patience_ms / 1000)

    async def revive_server(self) -> None:
        """Start the server again if it has ended.

        If it cannot be started, what follows will say that its page did not load.
        """
        if not self.is_server_running:
            with suppress(CannotTry):
                await self.start_server()

    async def kill_server(self) -> None:
        if self._process is None:
            raise CannotTry("The lab did not start the server, so it cannot kill it", "Give its command with --start.")
        process, self._process = self._process, None
        process.kill()
        for _ in range(100):
            if not await self.is_listening():
                return
            await asyncio.sleep(0.05)
        advice = "Give --start a command that is the server itself, and not one that asks Docker or a service for it."
        raise CannotTry("The server still answered after its command was killed", advice)

    def why_model_is_unasked(self) -> CannotTry:
        model = self.model
        if model.unknown_paths:
            cause = f"The app asked the stand-in model for {model.unknown_paths[-1][:80]}, which it does not have"
            return CannotTry(cause, "Set the app to use Chat Completions, Responses or Anthropic's Messages.")
        if model.prompts:
            cause = "The app asked the stand-in model, but not for a reply to the message"
            return CannotTry(cause, "The prompt's last user message must hold what was typed.", may_be_load=True)
        settings = " ".join(f"{name}={model.environment[name]}" for name in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"))
        advice = "Its own settings may override" if self.app.start else "Start it with"
        return CannotTry("The app never asked the stand-in model", f"{advice} {settings}")

    async def is_listening(self) -> bool:
        url = urlsplit(self.app.address)
        with suppress(OSError):
            opening = asyncio.open_connection(url.hostname, url.port or (443 if url.scheme == "https" else 80))
            (await asyncio.wait_for(opening, _UNSTARTED_PATIENCE_S))[1].close()
            return True
        return False

    async def _wait_for_answer(self, patience_s: float) -> None:
        address, deadline_s = public_address(self.app.address), time.monotonic() + patience_s
        while not await self._answers(max(deadline_s - time.monotonic(), self.patience_s)):
            process = self._process
            output = process and public_command(self.public(process.last_output))
            printed = f"It printed:\n{output}" if output else ""
            if process and process.exit_status is not None:
                cause = f"The command exited with status {process.exit_status} before {address} answered"
                raise CannotTry(cause, f"It must stay in the foreground; try it by hand. {printed}")
            if time.monotonic() > deadline_s and process:
                advice = f"Check the address and its port, or raise `start_patience` in an app file. {printed}"
                raise CannotTry(f"{address} did not answer within {patience_s:g} s of the command's start", advice)
            if time.monotonic() > deadline_s:
                raise CannotTry(f"{address} does not answer", "Start the app first, or give its command with --start.")
            await asyncio.sleep(0.1)

    async def _answers(self, patience_s: float) -> bool:
        with suppress(aiohttp.ClientError, OSError):
            async with (
                aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(patience_s)) as http,
                http.get(self.app.address, ssl=False, allow_redirects=False) as response,
            ):
                return response.status not in _NOT_READY
        return False
