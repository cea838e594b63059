"""What a surface shows at one instant, fully worded. Every string is plain text, except `MessageView.blocks`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

if TYPE_CHECKING:
    from anchorlab.sim.actions import Action


class Badge(Struct, frozen=True):
    """A state: an icon and a word as well as a colour."""

    text: str
    tone: str = "muted"
    icon: str = ""
    tooltip: str = ""


class Control(Struct, frozen=True):
    """Something to press. `id` is unique in its view, and is the objectName or data-testid."""

    id: str
    label: str
    actions: tuple[Action, ...]
    icon: str = ""


class FactView(Struct, frozen=True):
    """A memory write: a chip under its reply, and a card in the memory sheet."""

    key: str
    value: str
    chip: Badge
    state: Badge
    detail: str
    controls: tuple[Control, ...]


Kind = Literal["message", "streaming", "accepted", "outbox", "refused", "ending"]


class MessageView(Struct, frozen=True):
    """One row of the thread. An `ending` is a turn that left no reply: it has a status and no bubble."""

    id: str
    kind: Kind
    mine: bool
    text: str
    blocks: tuple[str, ...]
    """Safe HTML, to be laid out one after another. While text streams, only the last few change."""
    meta: str
    status: Badge | None = None
    reasoning: str = ""
    stalled: bool = False
    """A provisional reply on a surface that has lost its connection."""
    facts: tuple[FactView, ...] = ()
    controls: tuple[Control, ...] = ()


class ConversationItem(Struct, frozen=True):
    conversation: str
    title: str
    tone: str
    preview: str
    attached: str
    """Who is there, such as "Desktop, Avatar"."""
    current: bool
    unread: bool
    closed: bool
    join: Control


class AgentGroup(Struct, frozen=True):
    agent: str
    name: str
    label: str
    """What kind of agent it is, such as "scripted"."""
    conversations: tuple[ConversationItem, ...]
    start: Control
    """Starts a conversation under an id that is free."""


class Notice(Struct, frozen=True):
    """A designed state that fills the thread's place and says what to do next."""

    icon: str
    title: str
    body: str
    tone: str = "muted"


class Portrait(Struct, frozen=True):
    """An agent's picture, as a data URL; with none, its initial in `ink` on `colour`."""

    initial: str
    colour: str
    ink: str
    picture: str


class ComposerView(Struct, frozen=True):
    draft: str
    placeholder: str
    stop: Control | None


class SurfaceView(Struct, frozen=True):
    """A part that did not change is the same object as in the view before, so `is` tells what to redraw."""

    surface: str
    title: str
    agent: str
    agent_name: str
    portrait: Portrait
    conversation: str
    """Empty at the picker."""
    tone: str
    anchor: Badge | None
    live: bool
    connection: Badge
    banners: tuple[Badge, ...]
    """Lost connection, the last refusal, a closed conversation, sleep."""
    error: str
    """The code of the last refusal."""
    caught_up_by: str
    caught_up: str
    """How it came back, such as "Replayed 23 events"."""
    groups: tuple[AgentGroup, ...]
    notice: Notice | None
    older: Control | None
    loading_older: bool
    messages: tuple[MessageView, ...]
    """The settled part of the thread. A token never changes it."""
    tail: tuple[MessageView, ...]
    """What follows: the provisional reply, queued turns, then the whole surface's refused and waiting messages."""
    facts: tuple[FactView, ...]
    composer: ComposerView
    continue_on: tuple[Control, ...]
    close: Control | None
    asleep: bool

    def controls(self) -> Iterator[Control]:
        """Everything that can be pressed."""
        yield from filter(None, (self.composer.stop, self.older, self.close, *self.continue_on))
        for fact in self.facts:
            yield from fact.controls
        for group in self.groups:
            yield group.start
            yield from (item.join for item in group.conversations)
        for row in (*self.messages, *self.tail):
            yield from row.controls

    def control_for(self, action: Action) -> Control | None:
        return next((control for control in self.controls() if control.actions == (action,)), None)


class Shown(Struct, frozen=True):
    """What a window's controls hold, read back from them."""

    live: bool = False
    conversation: str = ""
    messages: tuple[str, ...] = ()
    streaming: str = ""
    outbox: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    draft: str = ""
    error: str = ""
    can_stop: bool = False
    caught_up_by: str = ""
    texts: tuple[str, ...] = ()
    """Every text on screen."""
    speaking: bool | None = None
    """None from a window that does not show speech."""
