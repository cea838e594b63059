"""Everything that can change the world. Each action is also a scenario step, named by its tag."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from anchorlab.agents.profile import AgentId, Prose
from anchorlab.agents.reply import Reply, scripted
from anchorlab.pictures import PictureFile
from anchorlab.protocol import content
from anchorlab.protocol.agent import Chunk
from anchorlab.protocol.content import FollowUp
from anchorlab.protocol.frames import ToRuntime
from anchorlab.protocol.names import FRAME_NAMES
from anchorlab.protocol.values import LOCAL_USER, Activity, Keep, Key, Script
from anchorlab.sim.surface_kinds import kind_names

DEFAULT_AGENT = "mira"

SurfaceName = Annotated[str, Meta(extra={"names": ()}, description=f"{kind_names()}; web-2 for one more")]
NodeName = Annotated[str, Meta(extra={"names": ("runtime", "realm")}, description="a surface, runtime or realm")]
LinkName = Annotated[str, Meta(extra={"names": ("realm",)}, description="a surface or realm")]
FrameName = Annotated[str, Meta(extra={"choices": FRAME_NAMES})]
Duration = content.Duration
Count = Annotated[int, Meta(ge=1, le=1_000_000)]
Direction = Literal["both", "to-runtime", "from-runtime"]


class CannotApply(Exception):
    """An action makes no sense in the world as it is, and changed nothing."""


# No `omit_defaults`: msgspec finds a default by identity, so equal steps would leave different traces.
class Step(Struct, frozen=True, tag_field="verb"):
    @property
    def verb(self) -> str:
        return str(self.__struct_config__.tag)


class Action(Step, frozen=True):
    pass


# What a person does


class Launch(Action, frozen=True, tag="launch"):
    """Start a node, or restart it after a crash or quit."""

    node: NodeName
    user: str = LOCAL_USER


class OnSurface(Action, frozen=True):
    surface: SurfaceName


class Quit(OnSurface, frozen=True, tag="quit"):
    """Close a surface cleanly, as its window's close button does."""


class Choose(OnSurface, frozen=True):
    conversation: Prose
    agent: AgentId = DEFAULT_AGENT

    @property
    def chosen(self) -> Key:
        return self.agent, self.conversation


class Start(Choose, frozen=True, tag="start"):
    """Open a new conversation. An `untitled` one takes its title from its first message."""

    title: Prose = ""
    untitled: bool = False


class Join(Choose, frozen=True, tag="join"):
    """Attach to an existing conversation."""


class Leave(OnSurface, frozen=True, tag="leave"):
    """Go back to the picker."""


class Type(OnSurface, frozen=True, tag="type"):
    """Leave a draft in the composer."""

    text: Prose


class Say(OnSurface, frozen=True, tag="say"):
    """Send a message. The optional fields direct the scripted agent's answer to it."""

    text: Prose = ""
    reply: Reply | None = None
    think: Prose = ""
    emotion: Activity | None = None
    remember: dict[str, Prose] = {}
    pace: Annotated[float, Meta(ge=0.001, le=1_000_000)] = 25.0
    fail_after: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    attach: tuple[PictureFile, ...] = ()
    spoken: bool = False
    follow_up: FollowUp | None = None

    @property
    def script(self) -> Script | None:
        reply = None if self.reply is None else scripted(self.reply)
        script = Script(reply, self.think, self.emotion, self.remember, self.pace, self.fail_after, self.follow_up)
        return None if script == Script() else script


class AddPicture(OnSurface, frozen=True, tag="add_picture"):
    """Put a picture in the composer. The next message takes it along."""

    file: PictureFile


class RemovePicture(OnSurface, frozen=True, tag="remove_picture"):
    """Take a picture out of the composer. The first has index 0."""

    index: Annotated[int, Meta(ge=0)] = 0


class LoadPicture(OnSurface, frozen=True, tag="load_picture"):
    """Fetch a picture again that has scrolled into view."""

    picture: str


class Unload(OnSurface, frozen=True, tag="unload"):
    """Let go of the oldest loaded messages, which scrolling back loads again. A long live run does this by itself."""


class Decide(OnSurface, frozen=True):
    call: str = ""  # the question on the surface's screen, unless named


class Approve(Decide, frozen=True, tag="approve"):
    """Say yes to a tool's question."""


class Decline(Decide, frozen=True, tag="decline"):
    """Say no to a tool's question."""


class Lock(OnSurface, frozen=True, tag="lock"):
    """Show the lock screen. The surface stays connected."""


class Unlock(OnSurface, frozen=True, tag="unlock"):
    """Leave the lock screen."""


class Search(OnSurface, frozen=True, tag="search"):
    """List only the conversations with these words in their title or text. An empty text lists all."""

    text: Prose


class Stop(OnSurface, frozen=True, tag="stop"):
    """Stop the reply, or its speech."""


class Retry(OnSurface, frozen=True, tag="retry"):
    """Answer the last message again, if its turn left no reply."""


class ScrollBack(OnSurface, frozen=True, tag="scroll_back"):
    """Load the next 50 older messages."""


class Close(OnSurface, frozen=True, tag="close"):
    """Close the surface's conversation."""


class Reopen(OnSurface, frozen=True, tag="reopen"):
    """Let the surface's closed conversation take messages again."""


class Rename(OnSurface, frozen=True, tag="rename"):
    """Give the surface's conversation, or the one that is named, a new title."""

    title: Prose
    conversation: Prose = ""
    agent: AgentId = DEFAULT_AGENT


class Delete(OnSurface, frozen=True, tag="delete"):
    """Erase the surface's conversation, or the one that is named, for good."""

    conversation: Prose = ""
    agent: AgentId = DEFAULT_AGENT


class Forget(OnSurface, frozen=True, tag="forget"):
    """Forget a fact."""

    key: Prose


class Resolve(OnSurface, frozen=True, tag="resolve"):
    """Settle a memory conflict."""

    key: Prose
    keep: Keep


class Dismiss(OnSurface, frozen=True, tag="dismiss"):
    """Put a refused message away, or back into the composer."""

    text: Prose
    edit: bool = False
    nth: Count = 1  # among the refused messages with this text


# What the control room does, with no surface


class RenameConversation(Action, frozen=True, tag="rename_conversation"):
    """Rename a conversation from the control room."""

    conversation: Prose
    title: Prose
    agent: AgentId = DEFAULT_AGENT


class DeleteConversation(Action, frozen=True, tag="delete_conversation"):
    """Delete a conversation from the control room."""

    conversation: Prose
    agent: AgentId = DEFAULT_AGENT


# What goes wrong


class Crash(Action, frozen=True, tag="crash"):
    """Destroy a node at once. It keeps only what it had committed."""

    node: NodeName


class Freeze(Action, frozen=True, tag="freeze"):
    """Put a surface to sleep: no timers, nothing received."""

    surface: SurfaceName


class Thaw(Action, frozen=True, tag="thaw"):
    """Wake a frozen surface."""

    surface: SurfaceName


class OnLink(Action, frozen=True):
    link: LinkName


class Cut(OnLink, frozen=True, tag="cut"):
    """Close the link so that both ends know, and refuse new connections."""


class Blackhole(OnLink, frozen=True, tag="blackhole"):
    """Make frames vanish, and tell nobody."""

    direction: Direction = "both"


class Hold(OnLink, frozen=True, tag="hold"):
    """Keep frames waiting until the link is healed."""

    direction: Direction = "both"


class Delay(OnLink, frozen=True, tag="delay"):
    """Add latency each way. Order is kept."""

    by_ms: Duration = field(name="by")
    jitter_ms: Duration = field(name="jitter", default=0)


class OnFrames(OnLink, frozen=True):
    frame: FrameName
    count: Count = 1


class Drop(OnFrames, frozen=True, tag="drop"):
    """Lose the next matching frames."""


class Duplicate(OnFrames, frozen=True, tag="duplicate"):
    """Deliver the next matching frames twice."""


class Reorder(OnFrames, frozen=True, tag="reorder"):
    """Swap each of the next matching frames with the frame after it."""


class Heal(OnLink, frozen=True, tag="heal"):
    """Remove all of a link's faults."""


class EditRemote(Action, frozen=True, tag="edit_remote"):
    """Change a fact in Realm, as another device would."""

    conversation: Prose
    key: Prose
    value: Prose
    agent: AgentId = DEFAULT_AGENT


class Invalidate(Action, frozen=True, tag="invalidate"):
    """Have Realm bar a key."""

    conversation: Prose
    key: Prose
    reason: Prose = "moderation"
    agent: AgentId = DEFAULT_AGENT


# What comes from outside the process, recorded so that a run replays without it


class Input(Action, frozen=True):
    pass


class Connect(Input, frozen=True, tag="connect"):
    """A program connected over a real socket."""

    surface: SurfaceName


class Transmit(Input, frozen=True, tag="transmit"):
    """A connected program sent a frame."""

    surface: SurfaceName
    frame: ToRuntime


class Disconnect(Input, frozen=True, tag="disconnect"):
    """A program's socket closed."""

    surface: SurfaceName


class UseModel(Input, frozen=True, tag="use_model"):
    """Hand unscripted messages to a real model; with no name, back to the scripted agent."""

    model: str


class ModelChunk(Input, frozen=True, tag="model_chunk"):
    """A real model gave a piece of its answer."""

    turn_id: str
    chunk: Chunk


AnyAction = (
    Launch | Quit | Start | Join | Leave | Type | Say | Stop | Retry | ScrollBack | Close | Forget | Resolve | Dismiss
    | AddPicture | RemovePicture | LoadPicture | Unload
    | Approve | Decline | Lock | Unlock | Search | Reopen | Rename | Delete
    | RenameConversation | DeleteConversation
    | Crash | Freeze | Thaw | Cut | Blackhole | Hold | Delay | Drop | Duplicate | Reorder | Heal
    | EditRemote | Invalidate
    | Connect | Transmit | Disconnect | UseModel | ModelChunk
)  # fmt: skip


class Timed(Struct, frozen=True, array_like=True):
    """An action's place in a run: its time, and how many clock callbacks had run."""

    at_ms: int
    ticks: int
    action: AnyAction
