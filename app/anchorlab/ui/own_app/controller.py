"""“Test your own app…” in the lab. The web engine and the rest are imported only when it is chosen."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from anchorlab.scenario.app import App
from anchorlab.scenario.format import Scenario
from anchorlab.ui.commands import Command
from anchorlab.ui.host import Host

if TYPE_CHECKING:
    from anchorlab.ui.own_app.window import OwnAppWindow


class OwnAppController:
    def __init__(self, host: Host) -> None:
        self._host, self._app = host, App()
        self.window: OwnAppWindow | None = None
        self._change: asyncio.Task[None] | None = None
        self._example_folder: TemporaryDirectory[str] | None = None
        host.commands.add(lambda: [Command("own-app", host.look.gettext("Test your own app…"), self.ask)])
        host.on_close(self.close)

    def ask(self) -> None:
        from anchorlab.ui.own_app.open_dialog import OpenAppDialog

        parent = self.window if self.window and self.window.isActiveWindow() else self._host.window
        OpenAppDialog(self._host.own_look, parent, self._app, self.open, self.open_example).open()

    def open(self, app: App, scenario: Scenario | None = None) -> None:
        self._app = app
        self._replace_window(app, scenario)

    def open_example(self) -> None:
        from anchorlab.own_app.example import USUAL_BUGS, example_app

        self._example_folder = self._example_folder or TemporaryDirectory(prefix="anchorlab-example-")
        self._replace_window(example_app(USUAL_BUGS, Path(self._example_folder.name)))

    async def close(self) -> None:
        self._replace_window(None)
        assert self._change is not None
        await self._change
        if self._example_folder is not None:
            self._example_folder.cleanup()

    def _replace_window(self, app: App | None, scenario: Scenario | None = None) -> None:
        """Close the open app's window, and open another.

        One app is open at a time: they share the relay's port, and often the model's.
        """

        async def change(earlier: asyncio.Task[None] | None) -> None:
            if earlier is not None:
                await asyncio.wait([earlier])
            old, self.window = self.window, None
            if old is not None:
                await old.shut_down()
            if app is not None:
                from anchorlab.ui.own_app.window import OwnAppWindow

                self.window = OwnAppWindow(self._host.own_look, app, scenario)
                self.window.closed.connect(lambda: self._replace_window(None))
                self.window.change_asked.connect(self.ask)
                self.window.show()

        self._change = asyncio.create_task(change(self._change))
