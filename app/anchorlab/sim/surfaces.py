"""A simulated surface: a client that can be launched, crashed and frozen, and a person's actions on it."""

from typing import Literal

from anchorlab.clock import Timers
from anchorlab.sim import actions
from anchorlab.sim.links import Link
from anchorlab.surface.client import SurfaceClient


class Surface:
    def __init__(self, name: str, link: Link) -> None:
        self.name, self.link = name, link
        self.status: Literal["running", "crashed", "quit"] = "quit"
        self.client: SurfaceClient | None = None  # None unless it is running
        self.frozen = False
        self.launches = 0
        self._timers: Timers | None = None

    def launch(self, client: SurfaceClient, timers: Timers) -> None:
        self.status, self.client, self._timers = "running", client, timers
        self.launches += 1
        client.start()

    def end(self, status: Literal["crashed", "quit"]) -> None:
        assert self.client is not None and self._timers is not None
        if status == "quit":
            self.client.shut_down()
        self._timers.destroy()
        self.link.abandon(at_runtime=False)
        self.link.thaw()
        self.status, self.client, self._timers, self.frozen = status, None, None, False

    def freeze(self) -> None:
        assert self._timers is not None
        self.frozen = True
        self._timers.suspend()
        self.link.freeze()

    def thaw(self) -> None:
        if self._timers is not None:
            self.frozen = False
            self._timers.resume()
            self.link.thaw()

    def perform(self, action: actions.OnSurface) -> None:
        client = self.client
        assert client is not None
        match action:
            case actions.Say():
                client.say(action.text, action.script, action.attach, action.spoken)
            case actions.Type():
                client.set_draft(action.text)
            case actions.Start():
                client.open(action.chosen, action.title, action.untitled)
            case actions.Join():
                client.join(action.chosen)
            case actions.Leave():
                client.leave()
            case actions.Stop():
                client.stop()
            case actions.Retry():
                client.retry()
            case actions.ScrollBack():
                client.scroll_back()
            case actions.Close():
                client.close()
            case actions.Forget():
                client.forget(action.key)
            case actions.Resolve():
                client.resolve(action.key, action.keep)
            case actions.Dismiss():
                client.dismiss(action.text, action.edit, action.nth)
            case actions.AddPicture():
                client.add_picture(action.file)
            case actions.RemovePicture():
                client.remove_picture(action.index)
            case actions.LoadPicture():
                client.load_picture(action.picture)
            case actions.Unload():
                client.unload()
            case actions.Decide():
                client.decide(isinstance(action, actions.Approve), action.call)
            case actions.Lock() | actions.Unlock():
                client.set_locked(isinstance(action, actions.Lock))
            case actions.Search():
                client.search(action.text)
            case actions.Reopen():
                client.reopen()
            case actions.Rename():
                client.rename(action.title, (action.agent, action.conversation) if action.conversation else None)
            case actions.Delete():
                client.delete((action.agent, action.conversation) if action.conversation else None)
            case actions.Quit():
                self.end("quit")
