"""A real chat app, as a scenario's `app:` header or an app file describes it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from anchorlab.sim.actions import Duration

KeyName = Literal["enter", "escape", "tab", "backspace"]


class Field(Struct, frozen=True):
    """A text box, and what to type into it."""

    field: str  # its label, placeholder or name, or a CSS selector
    text: str = ""
    env: str = ""  # the environment variable that holds the text, for what must not be in a file


class PageStep(Struct, frozen=True):
    """One thing that a person does on the way to the chat."""

    click: str | None = None  # a control's words, or a CSS selector
    fill: Field | None = None
    press: KeyName | None = None
    wait_ms: Duration | None = field(name="wait", default=None)


class Selectors(Struct, frozen=True):
    """CSS selectors, for where the lab's guess fails. They reach into open shadow roots and same-origin frames."""

    composer: str = ""
    send: str = ""
    stop: str = ""
    thread: str = ""
    error: str = ""


class App(Struct, frozen=True):
    address: str = ""
    start: str = ""  # a shell command
    folder: str = ""  # where it runs; the reader makes it relative to the file
    model_port: Annotated[int, Meta(ge=0, le=65535)] = 8400
    own_model: bool = False  # the app keeps its real model, so no step can hold a reply or know its words
    login: tuple[PageStep, ...] = ()  # once; every device then gets its cookies and local storage
    open: tuple[PageStep, ...] = ()  # on each device that starts a conversation of its own
    selectors: Selectors = Selectors()
    patience_ms: Duration = field(name="patience", default=15_000)
    start_patience_ms: Duration = field(name="start_patience", default=120_000)
    masks: tuple[str, ...] = ()  # CSS selectors of what pictures cover
    accepted: dict[str, Literal["broke", "told", "not-tried"]] = {}  # known verdicts, by case
