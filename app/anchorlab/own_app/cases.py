"""The cases of `anchorlab check`: scenario files, each with its place on the scorecard and what usually fixes it."""

from pathlib import Path
from typing import NamedTuple

from anchorlab.scenario.format import Scenario, ScenarioError
from anchorlab.scenario.yaml_io.reader import read_scenario
from anchorlab.viewmodel.theme import RESOURCES

FOLDER = RESOURCES / "own_app" / "cases"
FIRST = "reply"  # if it fails, the rest are not tried


class _Notes(NamedTuple):
    group: str
    held: str  # the finding, when it holds
    fix: str


_SERVER_OWNS_TURN = (
    "Run the turn on the server, apart from any connection, and save its words as they come. "
    "A page that opens asks for the thread with the reply so far, and then follows the rest."
)
_NOTES = {
    "reply": _Notes(
        "Nothing goes wrong",
        "The reply streamed, whole and once",
        "Pass each piece of the model's stream on as it comes, and add it to the reply once.",
    ),
    "reload-after": _Notes(
        "Coming back",
        "The thread was there after the reload",
        "Save each turn, and put the conversation's id in the address, so that a page can ask for its thread.",
    ),
    "reload-mid": _Notes("Coming back", "The reply carried on to its end after the reload", _SERVER_OWNS_TURN),
    "crash-mid": _Notes(
        "Coming back",
        "The reply carried on to its end after the crash",
        f"{_SERVER_OWNS_TURN} Do not save only as the page unloads: a killed page runs no code.",
    ),
    "draft": _Notes(
        "Coming back",
        "The draft was there after the reload",
        "Save the text box to local storage at each change, and put it back as the page loads.",
    ),
    "restart": _Notes(
        "Coming back",
        "The earlier turn was there, and the next message worked",
        "Commit each turn to storage before showing it as sent. On start, mark the replies that were under way as "
        "interrupted, so that nothing waits for them.",
    ),
    "cut-mid": _Notes(
        "A bad network",
        "The page caught up by itself after the cut",
        "Keep the turn on the server, apart from any connection. After a reconnect, ask for what was missed, or for "
        "the whole thread.",
    ),
    "stall": _Notes(
        "A bad network",
        "The page noticed the silence, and caught up",
        "Send a heartbeat every few seconds. When two or three are missed, open a new connection and ask for what "
        "was missed.",
    ),
    "send-offline": _Notes(
        "A bad network",
        "The message was delivered once, after the link was healed",
        "Keep each message in an outbox until the server has confirmed it, and send it again with the same id.",
    ),
    "lost-answer": _Notes(
        "A bad network",
        "There was one message, one model run and one reply",
        "Give each message an id on the page, and have the server answer a repeated id with the turn that it has. "
        "Browsers repeat a POST by themselves when a kept-alive connection breaks.",
    ),
    "join-mid": _Notes(
        "A second device",
        "The second device followed the reply to its end",
        "Put the conversation's id in the address. Send a page that opens it the reply so far, and then the rest.",
    ),
    "already-open": _Notes(
        "A second device",
        "The second device saw the turn, and the prompt had every turn",
        "Send each turn to every page that has the conversation open, and build the prompt from the server's thread.",
    ),
    "two-chats": _Notes(
        "A second device",
        "No word crossed over, on screen or in a prompt",
        "Key the thread, the prompt and the events by conversation. Look for a history or a list of sockets that "
        "is global.",
    ),
    "stop": _Notes(
        "The model",
        "The model's request ended, and the text so far was kept",
        "Send Stop to the server as a request of its own. There, close the model's stream and save the text so far.",
    ),
    "model-breaks": _Notes(
        "The model",
        "The page said so, and the next message worked",
        "Treat a stream that ends with no finish reason as a failure. Show it in the thread, and free the text box.",
    ),
}
CASE_IDS = tuple(_NOTES)


class AppCase(NamedTuple):
    id: str
    path: Path
    scenario: Scenario
    group: str
    held: str
    fix: str

    @property
    def title(self) -> str:
        return self.scenario.title or self.id


def load_case(name: str) -> AppCase:
    """Read a case.

    `name` is an id, or the path of a scenario file with `app:` in its header. Raises `ScenarioError`.
    """
    path = FOLDER / f"{name}.yaml" if name in _NOTES else Path(name)
    scenario = read_scenario(path, as_test=True)
    if scenario.app is None:
        raise ScenarioError(path, 1, "a case needs `app:` in its header")
    if name in _NOTES:
        return AppCase(name, path, scenario, *_NOTES[name])
    return AppCase(name, path, scenario, "Your own cases", "Every check held", "")
