"""Pebble Chat, a small chat app to try `anchorlab check` on. It holds every case until a bug is switched on."""

import shlex
import socket
import sys
from collections.abc import Iterable
from pathlib import Path

from anchorlab.scenario.app import App

BUGS = {
    "double-words": "Each word of a reply is added twice",
    "forget-thread": "Each load of the page starts a new conversation",
    "cancel-on-disconnect": "The reply ends when its page's connection does",
    "no-draft": "What is typed is not saved",
    "memory-only": "The server saves nothing to disk",
    "no-reconnect": "The page gives up when its connection breaks",
    "no-heartbeat": "The page does not notice a silent connection",
    "no-outbox": "A message that could not be sent is dropped",
    "refuse-offline": "The page takes no message while it is offline",
    "no-dedupe": "The server takes a repeated message for a new one",
    "no-broadcast": "Only the device that sent a message hears of its reply",
    "short-prompt": "The model is sent the last message alone",
    "global-thread": "All conversations are one",
    "shared-prompt": "The model is sent every conversation",
    "stop-only-hides": "Stop hides its button, and tells nobody",
    "silent-failure": "A reply that broke off looks finished",
}
USUAL_BUGS = ("no-draft", "no-heartbeat", "refuse-offline", "no-dedupe")


def example_app(bugs: Iterable[str], folder: Path, module: str = __name__) -> App:
    """Describe the example app, on a free port and with its threads saved in `folder`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", module, str(port), str(folder / "threads.json"), *bugs]
    return App(f"http://localhost:{port}", shlex.join(command), model_port=0)
