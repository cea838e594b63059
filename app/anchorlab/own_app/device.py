"""What the lab asks of a browser window, and what it reads from the page in it."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from msgspec import Struct

from anchorlab.own_app.network.link import Link
from anchorlab.scenario.app import KeyName, Selectors

LAPTOP_SIZE, PHONE_SIZE = (1120, 700), (390, 700)


class Target(Struct, frozen=True):
    x: float
    y: float
    is_reachable: bool  # it is on screen, and nothing lies over it
    is_enabled: bool


class Composer(Target, frozen=True):
    text: str
    has_focus: bool


class Control(Target, frozen=True):
    name: str  # its words and labels, one a line
    hints: str  # its id and classes
    face: str  # its icon's drawing
    distance: float  # from the composer, in pixels
    is_submit: bool
    is_beside: bool
    is_in_dialog: bool
    selected_as: tuple[str, ...]  # `send` or `stop`, if the app file's selector matches it


class PageView(Struct, frozen=True, dict=True):
    """A page at one instant, as resources/own_app/reader.js reads it. Text comes as lines."""

    document_id: str = ""  # changes with each load
    title: str = ""
    is_loaded: bool = False
    has_password: bool = False
    is_scrolled: bool = False
    has_dialog: bool = False
    composer: Composer | None = None
    controls: tuple[Control, ...] = ()
    thread: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()  # in sidebars and titles
    alerts: tuple[str, ...] = ()  # whatever is styled as an error, wherever it is

    @property
    def draft(self) -> str:
        return " ".join(self.composer.text.split()) if self.composer else ""

    @property
    def is_log_in(self) -> bool:
        return self.has_password and self.composer is None


class Gesture(Struct, frozen=True):
    """A person pressed Enter in the composer, or clicked."""

    draft: str | None = None  # what the composer held; None if the page has none
    control: Control | None = None  # what was clicked


class Storage(Struct, frozen=True):
    """What one device hands to another. It stays in memory, and never reaches a report."""

    cookies: tuple[bytes, ...] = ()
    origin: str = ""
    items: dict[str, str] = {}


class Device(Protocol):
    """A browser window with a profile of its own. Input goes in as real events."""

    is_watched: bool  # it is on screen
    is_dead: bool  # its page's process has ended
    load_error: str  # why the last address could not be loaded
    pop_ups: list[str]  # the text of each alert() so far

    @property
    def address(self) -> str: ...

    def open(self, address: str) -> None: ...

    def reload(self) -> None: ...

    def kill(self) -> None: ...

    def set_asleep(self, is_asleep: bool) -> None: ...

    def zoom(self, factor: float) -> None: ...

    def close(self) -> None: ...

    def click(self, target: Target) -> None: ...

    def replace_text(self, text: str) -> None:
        """Type over all that the focused field holds."""

    def press(self, key: KeyName) -> None: ...

    def listen(self, selectors: Selectors, hear: Callable[[Gesture], object]) -> None:
        """Report what a person does, on this and every later page."""

    async def ask(self, function: str, *arguments: object) -> Any:
        """Call one of the reader's functions. None while no document is there. Raises `CannotTry`."""

    async def picture(self, masks: Sequence[str], secrets: Sequence[str], *, still: bool = False) -> bytes:
        """A PNG. With `still`, it waits for animations to end."""

    async def storage(self) -> Storage: ...


OpenDevice = Callable[[str, Link, Storage], Device]  # from its name, its link, and the storage that it starts with
