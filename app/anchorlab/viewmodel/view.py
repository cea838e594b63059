"""What a surface shows at one instant, fully worded. Every string is plain text, except `blocks`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

if TYPE_CHECKING:
    from anchorlab.sim.actions import Action


class Badge(Struct, frozen=True):
    """A state: an icon and a word as well as a colour."""

    text: str
    tone: str = "muted"
    icon: str = ""
    tooltip: str = ""


class ControlPrompt(Struct, frozen=True):
    """What a person is asked before a control acts. With a `value`, they also edit that text."""

    title: str
    body: str
    accept: str
    value: str | None = None


class Control(Struct, frozen=True):
    """Something to press. `id` is unique in its view, and is the objectName or data-testid."""

    id: str
    label: str
    actions: tuple[Action, ...]
    icon: str = ""
    prompt: ControlPrompt | None = None

    def answered(self, text: str) -> tuple[Action, ...]:
        """The actions once the prompt is accepted. An edited text becomes their `title`."""
        if self.prompt is None or self.prompt.value is None:
            return self.actions
        return tuple(replace(action, title=text) for action in self.actions)


class FactView(Struct, frozen=True):
    """A memory write: a chip under its reply, and a card in the memory sheet."""

    key: str
    value: str
    chip: Badge
    state: Badge
    detail: str
    controls: tuple[Control, ...]


class TextView(Struct, frozen=True):
    """A run of a message's text that another part follows."""

    text: str
    blocks: tuple[str, ...]
    kind: str = "text"


class PictureView(Struct, frozen=True):
    id: str
    """The digest of its content. A view holds no bytes."""
    alt: str
    width: int
    height: int
    ready: bool
    """Its bytes have reached this surface."""
    absent: bool = False
    """Its bytes were let go to save memory. `LoadPicture` brings them back."""
    kind: str = "picture"


class ToolView(Struct, frozen=True):
    """A tool's question, if it has one, and then its step: a line that says what it is doing or did."""

    call: str
    state: str
    step: Badge | None
    detail: str
    """The result, or why it failed."""
    question: str = ""
    status: Badge | None = None
    """That the question waits, or what was decided and where."""
    controls: tuple[Control, ...] = ()
    kind: str = "tool"


class CardView(Struct, frozen=True):
    title: str
    lines: tuple[str, ...]
    picture: PictureView | None = None
    tool: ToolView | None = None
    """A question that directly follows the card, and is drawn as its foot."""
    kind: str = "card"


class WaveView(Struct, frozen=True):
    """The waveform of a message that was said aloud."""

    levels: tuple[int, ...]
    """The height of each bar, from 0 to 9."""
    length: str
    kind: str = "wave"


PartView = TextView | PictureView | ToolView | CardView | WaveView
Kind = Literal["message", "streaming", "accepted", "outbox", "refused", "ending"]


class MessageView(Struct, frozen=True):
    """One row of the thread. An `ending` is a turn that left no reply: it has a status and no bubble."""

    id: str
    kind: Kind
    mine: bool
    text: str
    blocks: tuple[str, ...]
    """The last run of text as safe HTML, one block after another. While text streams, only the last few change."""
    meta: str
    status: Badge | None = None
    reasoning: str = ""
    stalled: bool = False
    """A provisional reply on a surface that has lost its connection."""
    facts: tuple[FactView, ...] = ()
    controls: tuple[Control, ...] = ()
    parts: tuple[PartView, ...] = ()
    """What comes before the last run of text."""
    copy_text: str = ""
    """What Copy gives, where that is not `text`."""

    @property
    def has_bubble(self) -> bool:
        """Whether the row has a bubble. A reply that has produced nothing yet has an empty one, for the three dots."""
        return bool(self.blocks) or (self.kind == "streaming" and not self.parts)

    @property
    def reasoning_is_open(self) -> bool:
        """Whether the reasoning is unfolded.

        Until a person chooses, it is open only while there is nothing else to read.
        """
        return not self.text and not self.parts

    @property
    def tools(self) -> list[ToolView]:
        inner = (part.tool if isinstance(part, CardView) else part for part in self.parts)
        return [part for part in inner if isinstance(part, ToolView)]

    @property
    def pictures(self) -> list[PictureView]:
        inner = (part.picture if isinstance(part, CardView) else part for part in self.parts)
        return [part for part in inner if isinstance(part, PictureView)]

    @property
    def arrived_pictures(self) -> int:
        """The pictures that have reached the surface.

        One that was let go to save memory still counts. One that is on its way does not.
        """
        return sum(picture.ready or picture.absent for picture in self.pictures)

    @property
    def all_controls(self) -> list[Control]:
        return [*self.controls, *(control for tool in self.tools for control in tool.controls)]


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
    agent: str = ""
    asking: bool = False
    note: str = ""
    """What needs a person there, such as "1 not sent"."""
    rank: tuple[int, int] = (0, 0)
    """Sorts the conversations of all agents, most recent first."""


class AgentGroup(Struct, frozen=True):
    agent: str
    name: str
    label: str
    """What kind of agent it is, such as "scripted"."""
    conversations: tuple[ConversationItem, ...]
    start: Control
    """Starts a conversation under an id that is free. It does nothing in one that is still empty."""


class Notice(Struct, frozen=True):
    """An empty or failed state, which fills the thread's place and says what to do next."""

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


class AttachmentView(Struct, frozen=True):
    picture: PictureView
    remove: Control


class SearchView(Struct, frozen=True):
    query: str
    note: str
    """That the search goes on, found nothing, or could not reach everything."""


class ComposerView(Struct, frozen=True):
    draft: str
    placeholder: str
    stop: Control | None
    enabled: bool = True
    pictures: tuple[AttachmentView, ...] = ()


class NotificationView(Struct, frozen=True):
    id: str
    portrait: Portrait
    agent: str
    sender: str
    title: str
    when: str
    text: str
    controls: tuple[Control, ...]
    open: Control


class LockView(Struct, frozen=True):
    """The lock screen, which covers everything else."""

    date: str
    time: str
    notifications: tuple[NotificationView, ...]
    empty: str
    """What stands in place of the notifications when there are none."""
    unlock: Control


class SurfaceView(Struct, frozen=True):
    """All that one surface shows.

    A part that did not change is the same object as in the view before, so `is` tells what to redraw.
    """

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
    """What follows: the provisional reply, queued turns, then this conversation's refused and waiting messages."""
    facts: tuple[FactView, ...]
    composer: ComposerView
    continue_on: tuple[Control, ...]
    asleep: bool
    inert: bool = False
    """Asleep or rewound, so nothing can be pressed."""
    unsent: tuple[MessageView, ...] = ()
    """The refused and waiting messages of every conversation."""
    manage: tuple[Control, ...] = ()
    """Rename, close or reopen, delete, and lock."""
    asking: str = ""
    """The open question that `approve` would answer."""
    lock: LockView | None = None
    search: SearchView | None = None
    """None while there is no conversation to search."""

    @property
    def has_conversations(self) -> bool:
        return self.search is not None

    def recent(self) -> list[ConversationItem]:
        """The listed conversations of all agents, most recent first."""
        return sorted((item for group in self.groups for item in group.conversations), key=lambda item: item.rank)

    def controls(self) -> Iterator[Control]:
        """Everything that can be pressed."""
        if self.lock:
            yield self.lock.unlock
            for notification in self.lock.notifications:
                yield from (*notification.controls, notification.open)
            return
        yield from filter(None, (self.composer.stop, self.older, *self.manage, *self.continue_on))
        yield from (attachment.remove for attachment in self.composer.pictures)
        for fact in self.facts:
            yield from fact.controls
        for group in self.groups:
            yield group.start
            yield from (item.join for item in group.conversations)
        for row in (*self.messages, *self.tail):
            yield from row.all_controls

    def control_for(self, action: Action) -> Control | None:
        """The control that causes the action, once its prompt is answered."""
        answer = getattr(action, "title", "")
        return next((control for control in self.controls() if control.answered(answer) == (action,)), None)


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
    asking: str = ""
    pictures: int = 0
    conversations: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    notifications: tuple[str, ...] = ()
    speaking: bool | None = None
    """None from a window that does not show speech."""
