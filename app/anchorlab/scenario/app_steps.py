"""The steps of a scenario that has `app:` in its header. A verb means what it does in the simulator, on real time."""

from typing import Annotated, Literal

from msgspec import Meta, field

from anchorlab.agents.profile import Prose
from anchorlab.scenario import format
from anchorlab.scenario.app import KeyName
from anchorlab.sim import actions
from anchorlab.sim.actions import Action, Duration, OnLink, OnSurface, Step, SurfaceName

SERVER = "server"

AppNode = Annotated[str, Meta(extra={"names": (SERVER,)}, description="a device or server")]
WordCount = Annotated[int, Meta(ge=1, le=1_000_000)]
Pace = Annotated[float, Meta(ge=0.001, le=1_000_000)]


class Launch(Action, frozen=True, tag="launch"):
    """Open a device on the app, or start a crashed device or server again."""

    node: AppNode
    like: SurfaceName | None = None  # copy this device's cookies and local storage, and open its current address


class Crash(Action, frozen=True, tag="crash"):
    """Kill a device's page, or the app's server."""

    node: AppNode


class Reload(OnSurface, frozen=True, tag="reload"):
    """Load the page again."""


class Say(OnSurface, frozen=True, tag="say"):
    """Send a message. With `hold_at`, the model waits at that word until `release`, and so does the page."""

    text: Prose
    reply: Prose | None = None  # by default, twelve words that occur nowhere else
    hold_at: WordCount | None = None
    fail_after: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    pace: Pace = 25.0


class Release(Action, frozen=True, tag="release"):
    """Let the model go on with every reply that it holds."""

    pace: Pace | None = None


class Click(OnSurface, frozen=True, tag="click"):
    """Click a control, named by its words or by a CSS selector."""

    control: Prose


class Press(OnSurface, frozen=True, tag="press"):
    """Press a key."""

    key: KeyName


class Stall(OnLink, frozen=True, tag="stall"):
    """Silence the connections that are open. New ones work."""


class Throttle(OnLink, frozen=True, tag="throttle"):
    """Limit the link's bandwidth, each way."""

    kbit_per_s: Annotated[int, Meta(ge=1, le=10_000_000)] = field(name="kbps", default=50)


class Flap(OnLink, frozen=True, tag="flap"):
    """Cut and restore the link again and again, until it is healed."""

    down_ms: Duration = field(name="down", default=1_000)
    up_ms: Duration = field(name="up", default=2_000)


class LoseAnswer(OnLink, frozen=True, tag="lose_answer"):
    """Let the next message reach the server, and lose the answer to it."""


class Screenshot(format.Screenshot, frozen=True, tag="screenshot"):
    """Compare every device, or only those named, with its baseline."""

    masks: tuple[str, ...] = ()  # CSS selectors of what to cover, beside the app's own


class Expect(Step, frozen=True, tag="expect"):
    """Wait until a device shows all this. It fails when the patience runs out."""

    surface: SurfaceName
    reply: Literal["whole", "stopped", "failed"] | None = None  # to the conversation's last message
    thread: Literal["whole", "earlier", "own"] | None = None
    prompt: Literal["whole", "own"] | None = None  # the one that the model got for the last message
    model_runs: Annotated[int, Meta(ge=0)] | None = None  # for the last message
    messages: format.Texts | None = None  # each once, and in this order
    shows: format.Texts | None = None
    hides: format.Texts | None = None
    draft: Prose | None = None
    can_stop: bool | None = None
    within_ms: Duration | None = field(name="within", default=None)  # by default, the app's patience
    stays_ms: Duration = field(name="stays", default=1_000)  # how long it must then stay so


CHECKS = Expect.__struct_fields__[1:-2]
WAIT_EVENTS = ("turn.started", "turn.text_delta", "turn.completed")

_SHARED = (
    actions.Type, actions.Stop, actions.Quit, actions.Freeze, actions.Thaw,
    actions.Cut, actions.Blackhole, actions.Hold, actions.Delay, actions.Heal,
    format.Wait, format.Repeat, format.Caption,
)  # fmt: skip
_OWN = (Launch, Crash, Reload, Say, Release, Click, Press, Stall, Throttle, Flap, LoseAnswer, Screenshot, Expect)
APP_STEP_TYPES: dict[str, type[Step]] = {str(kind.__struct_config__.tag): kind for kind in (*_OWN, *_SHARED)}


def mistake_on_app(step: Step) -> str:
    """Why a well-formed step cannot mean anything on a real app; empty if it can."""
    match step:
        case Expect() if all(getattr(step, name) is None for name in CHECKS):
            return "this `expect` checks nothing"
        case format.Wait() if step.ticks or step.until == "spoken" or step.event not in (None, *WAIT_EVENTS):
            return f"on a real app, `wait` takes a duration, settled, or one of the events {', '.join(WAIT_EVENTS)}"
        case Say() if not step.text.strip() or (step.reply is not None and not step.reply.strip()):
            return "the text of a message, and of its reply, cannot be empty"
        case Say() if max(step.hold_at or 0, step.fail_after or 0) >= (len(step.reply.split()) if step.reply else 12):
            return "`hold_at` and `fail_after` must be less than the number of words in the reply"
        case Flap() if min(step.down_ms, step.up_ms) < 10:
            return "`down` and `up` must be at least 10ms"
        case OnLink(link="realm"):
            return "a real app has no link to Realm"
    return ""
