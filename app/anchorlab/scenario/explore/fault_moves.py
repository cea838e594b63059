"""The explorer's moves that break something, or heal it."""

from anchorlab.protocol.names import FRAME_NAMES, REALM_FRAME_NAMES
from anchorlab.scenario.explore.builder import Builder
from anchorlab.scenario.explore.person_moves import resolve, say, someone, use_a_tool
from anchorlab.scenario.explore.time_moves import wait
from anchorlab.scenario.format import Wait
from anchorlab.sim import actions

_SURFACE_FRAMES = (
    *(name for name in FRAME_NAMES if name not in ("append", "replicate", "memory", "erase")),
    *("say", "ack", "event", "turn.text_delta") * 5,
    *("error", "directory", "attach", "open", "chunk") * 2,
)
_REALM_FRAMES = (*REALM_FRAME_NAMES, *("append", "replicate", "ack", "memory") * 2)
_DIRECTIONS: tuple[actions.Direction, ...] = ("both", "to-runtime", "from-runtime")
_MANGLINGS = (actions.Drop, actions.Duplicate, actions.Reorder)


def change_realm(builder: Builder) -> None:
    if builder.world.realm is None:
        return
    in_flight = [(conversation, entry.key) for conversation, entry in builder.world.runtime_store.backlog.find()]
    anywhere = builder.pick(builder.conversations), builder.pick(builder.keys)
    (agent, conversation), key = builder.pick([*in_flight, *in_flight, anywhere])
    if builder.chance(0.15):
        builder.act(actions.Invalidate(conversation, key, f"rule {builder.length}", agent))
    else:
        builder.act(actions.EditRemote(conversation, key, f"remote {builder.length}", agent))


def race_a_write(builder: Builder) -> None:
    say(builder)
    builder.wait_for(Wait(event="memory.replication_updated"))
    change_realm(builder)
    if builder.chance(0.5):  # long enough for Realm to report the conflict
        builder.wait_for(Wait(1_000))
        resolve(builder)


def disturb_a_reply(builder: Builder) -> None:
    link = someone(builder).name
    builder.act(builder.pick(_MANGLINGS)(link, builder.pick(("turn.text_delta", "event")), builder.pick((1, 2, 5))))
    say(builder)


def crash_during_a_tool(builder: Builder) -> None:
    use_a_tool(builder)
    builder.wait_for(Wait(builder.pick((20, 100, 900))))
    crash_server(builder)


def lose_an_answer(builder: Builder) -> None:
    """Drop an answer. Later requests then overtake the one that must be answered again."""
    name = someone(builder).name
    builder.act(actions.Drop(name, builder.pick(("error", "error", "ack"))))
    builder.act(actions.Say(name, builder.pick((" ", f"Message {builder.length}")), "Noted."))
    builder.act(actions.Say(name, f"Message {builder.length}", "Noted."))


def crash_surface(builder: Builder) -> None:
    _crash(builder, someone(builder).name)


def crash_server(builder: Builder) -> None:
    node = builder.pick(("runtime", "runtime", "realm"))
    if builder.world.is_running(node):
        _crash(builder, node)


def freeze(builder: Builder) -> None:
    builder.act(actions.Freeze(someone(builder).name))


def block(builder: Builder) -> None:
    link, direction = _link(builder), builder.pick(_DIRECTIONS)
    builder.act(builder.pick((actions.Cut(link), actions.Blackhole(link, direction), actions.Hold(link, direction))))


def delay(builder: Builder) -> None:
    builder.act(actions.Delay(_link(builder), builder.pick((50, 400, 1_200, 4_000, 6_000)), builder.pick((0, 300))))


def mangle(builder: Builder) -> None:
    link = _link(builder)
    frame = builder.pick(_REALM_FRAMES if link == "realm" else _SURFACE_FRAMES)
    builder.act(builder.pick(_MANGLINGS)(link, frame, builder.pick((1, 1, 2, 5))))


def heal(builder: Builder) -> None:
    if healing := builder.world.healing():
        builder.act(builder.pick(healing))


def _crash(builder: Builder, node: str) -> None:
    builder.act(actions.Crash(node))
    if builder.chance(0.6):
        if builder.chance(0.5):
            wait(builder)
        builder.act(actions.Launch(node))


def _link(builder: Builder) -> str:
    return "realm" if builder.chance(0.3) else builder.pick([*builder.world.surfaces] or ["realm"])
