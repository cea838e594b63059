"""The lab's gateway and model, and their dialogs. Neither is loaded, listens or connects until it is asked for."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from platformdirs import user_config_path
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from anchorlab.agents.model_settings import ModelSettings
from anchorlab.gateway.errors import GatewayError
from anchorlab.gateway.model_bridge import ModelBridge
from anchorlab.sim.session import Session
from anchorlab.viewmodel.look import Look

if TYPE_CHECKING:
    from anchorlab.gateway.server import Gateway
    from anchorlab.ui.connect.gateway_dialog import GatewayDialog

_log = logging.getLogger(__name__)


def _model_file() -> Path:
    return user_config_path("anchorlab", appauthor=False) / "model.json"


class Connections(QObject):
    changed = Signal()

    def __init__(self, session: Session, look: Look, parent: QWidget, workspace: Path | None) -> None:
        super().__init__(parent)
        self.gateway: Gateway | None = None
        self._session, self._look, self._window, self._workspace = session, look, parent, workspace
        self._model_bridge = ModelBridge(session)
        self._dialog: GatewayDialog | None = None
        self._failure = ""
        self._work: asyncio.Task[None] | None = None

    @property
    def serving(self) -> bool:
        return self.gateway is not None

    @property
    def model(self) -> ModelSettings | None:
        return self._model_bridge.settings

    def set_session(self, session: Session) -> None:
        """The model answers in the world that this session has now, and in no other."""
        self._session = session
        self._model_bridge.set_session(session)
        if self.gateway:
            self.gateway.set_session(session)

    def set_workspace(self, workspace: Path | None) -> None:
        """The next gateway keeps its link beside this file. One that is running keeps the link that it has."""
        self._workspace = workspace

    def set_look(self, look: Look) -> None:
        self._look = look
        if self.gateway:
            self.gateway.tabs.set_look(look)

    async def close(self) -> None:
        await self._then(self._stop)
        await self._model_bridge.close()

    # The model

    def use_model(self, settings: ModelSettings | None) -> None:
        self._model_bridge.use(settings)
        self.changed.emit()

    def restore_model(self) -> None:
        if _model_file().exists():
            try:
                self.use_model(msgspec.json.decode(_model_file().read_bytes(), type=ModelSettings))
            except (OSError, msgspec.DecodeError) as error:
                _log.warning("%s cannot be used, so the scripted agent answers: %s", _model_file(), error)

    def show_model_settings(self) -> None:
        from anchorlab.ui.connect.model_dialog import ModelDialog

        dialog = ModelDialog(self._look, self.model, self._window)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.chosen.connect(self._choose_model)
        dialog.open()

    def _choose_model(self, settings: ModelSettings | None) -> None:
        self.use_model(settings)
        file = _model_file()
        try:
            file.unlink(missing_ok=True)
            if settings:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(msgspec.json.encode(settings))
        except OSError as error:
            _log.warning("The choice of model will not outlast this run: %s", error)

    # The gateway

    def show_gateway(self) -> None:
        from anchorlab.ui.connect.gateway_dialog import GatewayDialog

        if self._dialog is None:
            self._dialog = dialog = GatewayDialog(self._look, self._window)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.finished.connect(self._forget_dialog)
            dialog.sharing_chosen.connect(lambda address: self._then(lambda: self._share(address)))
            dialog.renewal_asked.connect(lambda: self._then(self._revoke))
            dialog.stop_asked.connect(lambda: self._then(self._stop))
            dialog.stop_asked.connect(dialog.accept)
        self._dialog.show()  # not modal, so that the windows can be watched as a phone joins
        self._dialog.raise_()
        self._then(self._start)

    def _forget_dialog(self) -> None:
        self._dialog = None

    def _then(self, step: Callable[[], Awaitable[None]]) -> asyncio.Task[None]:
        """Starting, sharing and stopping happen in the order of their clicks."""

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
            self.gateway = Gateway(self._session, self._look, self._workspace)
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

    async def _stop(self) -> None:
        gateway, self.gateway = self.gateway, None
        if gateway:
            await gateway.stop()

    def _draw(self) -> None:
        if self._dialog and (gateway := self.gateway):
            self._dialog.draw(gateway.link, bool(gateway.shared_at), len(gateway.sockets.open), self._failure)
        elif self._dialog:
            self._dialog.draw("", False, 0, self._failure)
        self.changed.emit()
