"""The lab's gateway and model, and their dialogs. Neither is loaded, listens or connects until it is asked for."""

import asyncio
from collections.abc import Awaitable, Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from anchorlab.agents.model_settings import ModelSettings
from anchorlab.gateway.errors import GatewayError
from anchorlab.gateway.model_bridge import ModelBridge
from anchorlab.preferences import load_model, save_model
from anchorlab.ui.commands import Command
from anchorlab.ui.host import Host

if TYPE_CHECKING:
    from anchorlab.gateway.server import Gateway
    from anchorlab.ui.connect.gateway_dialog import GatewayDialog


class Connections:
    def __init__(self, host: Host) -> None:
        self.gateway: Gateway | None = None
        self._host = host
        self._workspace: Path | None = None  # the next gateway keeps its link beside this file
        self._model_bridge = ModelBridge(host.session)
        self._model_on_hold: ModelSettings | None = None
        self._dialog: GatewayDialog | None = None
        self._failure = ""
        self._work: asyncio.Task[None] | None = None
        host.run_changed.connect(self._follow_run)
        host.look_changed.connect(self._follow_look)
        host.commands.add(self._commands)
        host.on_close(self.close)

    def _commands(self) -> list[Command]:
        _ = self._host.look.gettext
        return [
            Command("phone", _("Open on my phone…"), self.show_gateway),
            Command("model", _("Answer with a real model…"), self.show_model_settings),
        ]

    @property
    def serving(self) -> bool:
        return self.gateway is not None

    @property
    def model(self) -> ModelSettings | None:
        return self._model_bridge.settings

    def _follow_run(self) -> None:
        """Hand the present run to the gateway and the model.

        The model answers in the present run only. A story plays as it was written, so the model sits it out.
        """
        session = self._host.session
        workspace, is_story = session.world.workspace, session.script is not None
        self._workspace = workspace.path or self._workspace
        if is_story and self.model:
            self._model_on_hold = self.model
            self.use_model(None)
        self._model_bridge.set_session(session)
        if self.gateway:
            self.gateway.set_session(session)
        if not is_story and self._model_on_hold:
            self.use_model(self.model or self._model_on_hold)
            self._model_on_hold = None

    def _follow_look(self) -> None:
        if self.gateway:
            self.gateway.tabs.set_look(self._host.look)

    async def close(self) -> None:
        await self._then(self._stop)
        await self._model_bridge.close()

    # The model

    def use_model(self, settings: ModelSettings | None) -> None:
        self._model_bridge.use(settings)

    def restore_model(self) -> None:
        if settings := load_model(ModelSettings):
            self.use_model(settings)

    def show_model_settings(self) -> None:
        from anchorlab.ui.connect.model_dialog import ModelDialog

        dialog = ModelDialog(self._host.look, self.model, self._host.window)
        dialog.chosen.connect(self._choose_model)
        dialog.open()

    def _choose_model(self, settings: ModelSettings | None) -> None:
        self.use_model(settings)
        save_model(settings)

    # The gateway

    def show_gateway(self) -> None:
        from anchorlab.ui.connect.gateway_dialog import GatewayDialog

        if self._dialog is None:
            self._dialog = dialog = GatewayDialog(self._host.look, self._host.window)
            dialog.finished.connect(self._forget_dialog)
            dialog.sharing_chosen.connect(lambda address: self._then(lambda: self._share(address)))
            dialog.renewal_asked.connect(lambda: self._then(self._revoke))
            dialog.stop_asked.connect(lambda: self._then(self._turn_off))
            dialog.stop_asked.connect(dialog.accept)
        self._dialog.show()  # not modal, so that the windows can be watched as a phone joins
        self._dialog.raise_()
        self._then(self._start)

    def _forget_dialog(self) -> None:
        self._dialog = None

    def _then(self, step: Callable[[], Awaitable[None]]) -> asyncio.Task[None]:
        """Queue some work. Starting, sharing and stopping happen in the order of their clicks."""

        async def run(before: asyncio.Task[None] | None) -> None:
            if before:
                await asyncio.wait([before])
            try:
                self._failure = ""
                await step()
            except GatewayError as error:
                self._failure = str(error)
            self._draw()

        self._work = asyncio.create_task(run(self._work))
        return self._work

    async def _start(self) -> None:
        await asyncio.to_thread(import_module, "anchorlab.gateway.server")  # the dialog says "Starting" meanwhile
        from anchorlab.gateway.guards import shareable_addresses
        from anchorlab.gateway.server import Gateway

        if self.gateway is None:
            self.gateway = Gateway(self._host.session, self._host.look, self._workspace)
            self.gateway.on_connections = self._draw
            try:
                await self.gateway.start()
            except GatewayError:
                await self._stop()
                raise
        if self._dialog:
            self._dialog.offer(shareable_addresses(), self.gateway.shared_at)

    async def _share(self, address: str) -> None:
        if self.gateway:
            await self.gateway.share(address)

    async def _revoke(self) -> None:
        if self.gateway:
            self.gateway.revoke_link()

    async def _turn_off(self) -> None:
        """Stop the gateway. Unlike quitting the lab, this ends the sharing, and the shared link with it."""
        await self._share("")
        await self._stop()

    async def _stop(self) -> None:
        gateway, self.gateway = self.gateway, None
        if gateway:
            await gateway.stop()

    def _draw(self) -> None:
        if self._dialog and (gateway := self.gateway):
            self._dialog.draw(gateway.link, bool(gateway.shared_at), len(gateway.sockets.open), self._failure)
        elif self._dialog:
            self._dialog.draw("", False, 0, self._failure)
