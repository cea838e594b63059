"""The explorer's moves that a person could make on a surface."""

from anchorlab.protocol import limits
from anchorlab.protocol.values import Keep
from anchorlab.scenario.explore import replies
from anchorlab.scenario.explore.builder import SECOND_WEB, Builder
from anchorlab.scenario.explore.time_moves import aim, wait
from anchorlab.scenario.format import Wait
from anchorlab.sim import actions
from anchorlab.surface.client import SurfaceClient
from anchorlab.surface.thread import KEPT_MESSAGES

_QUERIES = ("message", "NOTED", "ferry six", "river", "岚山", "garden", "trip", "no such words", "", " ")


def launch(builder: Builder) -> None:
    world = builder.world
    if down := [node for node in (*builder.surfaces, "runtime", "realm") if not world.is_running(node)]:
        node = builder.pick(down)
        is_guest = node == SECOND_WEB and builder.chance(0.1)
        builder.act(actions.Launch(node, "guest") if is_guest else actions.Launch(node))
        client = world.surfaces[node].client if node in world.surfaces else None
        if client and client.conversation is None and builder.chance(0.9):
            _choose_on(builder, node)


def someone(builder: Builder) -> SurfaceClient:
    """Pick a running surface, and launch one if there is none."""
    while not (clients := builder.clients()):
        launch(builder)
    return builder.pick(clients)


def choose(builder: Builder) -> None:
    _choose_on(builder, someone(builder).name)


def say(builder: Builder, tool: bool = False, follow_up: bool = False) -> None:
    client = someone(builder)
    if client.conversation is None and builder.chance(0.8):
        _choose_on(builder, client.name)
    builder.act(replies.message(builder, client.name, tool, follow_up))
    if builder.chance(0.5):
        aim(builder)


def use_a_tool(builder: Builder) -> None:
    say(builder, tool=True)
    builder.wait_for(Wait(event="turn.call_updated"))
    if builder.chance(0.6):
        builder.wait_for(Wait(builder.pick((20, 100, 400))))
        answer(builder)


def ask_for_a_follow_up(builder: Builder) -> None:
    say(builder, follow_up=True)
    builder.wait_for(Wait(event="turn.completed"))
    if builder.chance(0.5):
        builder.wait_for(Wait(event="turn.accepted"))


def answer(builder: Builder) -> None:
    asked = [client for client in builder.clients() if client.question]
    if not asked and not builder.chance(0.25):
        return
    for _ in range(builder.pick((1, 1, 2))):
        client = builder.pick(asked) if asked and builder.chance(0.9) else someone(builder)
        listed = (shown.call.call_id for shown in client.listing.notifications() if shown.call)
        calls = (*(client.thread.calls if client.thread else ()), *listed, "no-such-call")
        kind = actions.Approve if builder.chance(0.65) else actions.Decline
        builder.act(kind(client.name, builder.pick(calls) if builder.chance(0.25) else ""))


def stop(builder: Builder) -> None:
    builder.act(actions.Stop(someone(builder).name))


def retry(builder: Builder) -> None:
    stuck = [client for client in builder.clients() if client.thread and client.thread.retryable]
    if stuck or builder.chance(0.4):
        name = (builder.pick(stuck) if stuck else someone(builder)).name
        builder.act(actions.Retry(name))
        if builder.chance(0.2):
            builder.act(actions.Stop(name))


def say_several(builder: Builder) -> None:
    """Send several messages: now and then, enough to fill the queue."""
    name, fills = someone(builder).name, builder.chance(0.04)
    builder.act(actions.Say(name, f"Message {builder.length}", "Noted.", pace=1.0, think="Let me see."))
    for _ in range(limits.QUEUED_TURNS + 1 if fills else builder.random.randint(1, 3)):
        builder.act(actions.Say(name, f"Message {builder.length}", "A") if fills else replies.message(builder, name))
        if not fills and builder.chance(0.3):
            builder.act(actions.Stop(builder.pick((name, someone(builder).name))))


def scroll_back(builder: Builder) -> None:
    behind = [client for client in builder.clients() if client.thread and client.thread.has_older]
    if not behind and not builder.chance(0.2):
        return
    client = builder.pick(behind) if behind else someone(builder)
    name, is_long = client.name, client.thread and client.thread.newest_reply > KEPT_MESSAGES
    builder.act(actions.ScrollBack(name))
    for _ in range(4 if is_long else builder.pick((0, 0, 1, 4))):
        builder.wait_for(Wait(700 if is_long else builder.pick((700, 700, 700, 100))))
        builder.act(actions.ScrollBack(name))
    if is_long or builder.chance(0.3):
        builder.act(actions.Unload(name))


def compose(builder: Builder) -> None:
    client = someone(builder)
    shown = client.thread.pictures() if client.thread else []
    if builder.chance(0.4):
        builder.act(actions.Type(client.name, builder.pick((f"Draft {builder.length}",) * 3 + ("",))))
    elif shown and builder.chance(0.3):
        builder.act(actions.LoadPicture(client.name, builder.pick(shown).id))
    elif client.draft_pictures and builder.chance(0.6):
        builder.act(actions.RemovePicture(client.name, builder.random.randint(0, len(client.draft_pictures))))
    else:
        for _ in range(limits.PICTURES + 1 if builder.chance(0.04) else builder.pick((1, 2))):
            builder.act(actions.AddPicture(client.name, replies.picture(builder)))


def dismiss(builder: Builder) -> None:
    if refused := [(client.name, each.text) for client in builder.clients() for each in client.refused]:
        builder.act(actions.Dismiss(*builder.pick(refused), builder.chance(0.5), builder.pick((1, 1, 1, 2))))


def leave(builder: Builder) -> None:
    builder.act(builder.pick((actions.Leave, actions.Quit))(someone(builder).name))


def close(builder: Builder) -> None:
    client = someone(builder)
    is_closed = client.thread is not None and client.thread.anchor.status == "closed"
    builder.act((actions.Reopen if is_closed != builder.chance(0.15) else actions.Close)(client.name))
    if not is_closed and builder.chance(0.6):
        builder.pick((say, wait, wait))(builder)
        builder.act(actions.Reopen(client.name))


def rename(builder: Builder) -> None:
    longest = "t" * limits.NAME_CHARACTERS
    title = builder.pick((f"Title  {builder.length} ",) * 4 + (" ", longest, longest + "t"))
    agent, conversation = builder.pick(builder.conversations)
    if _control_room_can(builder, (agent, conversation)):
        builder.act(actions.RenameConversation(conversation, f"Title {builder.length}", agent))
    elif builder.chance(0.3):
        builder.act(actions.Rename(someone(builder).name, title, conversation, agent))
    else:
        builder.act(actions.Rename(someone(builder).name, title))


def delete(builder: Builder) -> None:
    client = someone(builder)
    agent, conversation = key = builder.pick(builder.conversations)
    if _control_room_can(builder, key):
        builder.act(actions.DeleteConversation(conversation, agent))
    elif client.conversation is None or builder.chance(0.3):
        builder.act(actions.Delete(client.name, conversation, agent))
    else:
        key = client.conversation
        builder.act(actions.Delete(client.name))
    builder.conversations += [(key[0], f"chat-{builder.length}")] * 2  # so that the rest is not all refusals
    if builder.chance(0.5):
        say(builder)


def lock(builder: Builder) -> None:
    client = someone(builder)
    builder.act((actions.Unlock if client.locked else actions.Lock)(client.name))


def search(builder: Builder) -> None:
    name = someone(builder).name
    for _ in range(builder.pick((1, 1, 2))):
        is_long = builder.chance(0.03)
        builder.act(actions.Search(name, "q" * (limits.NAME_CHARACTERS + 1) if is_long else builder.pick(_QUERIES)))
        if builder.chance(0.6):
            builder.wait_for(Wait(100))


def forget(builder: Builder) -> None:
    builder.act(actions.Forget(someone(builder).name, builder.pick(builder.keys)))


def resolve(builder: Builder) -> None:
    conflicts = [(each.name, key) for each in builder.clients() if each.thread for key in each.thread.conflicts]
    keep: Keep = "local" if builder.chance(0.5) else "remote"
    if conflicts:
        builder.act(actions.Resolve(*builder.pick(conflicts), keep))
    elif builder.chance(0.1):
        builder.act(actions.Resolve(someone(builder).name, builder.pick(builder.keys), keep))


def _choose_on(builder: Builder, surface: str) -> None:
    agent, conversation = key = builder.pick(builder.conversations)
    if (key in builder.opened) != builder.chance(0.08):
        builder.act(actions.Join(surface, conversation, agent))
    else:
        builder.opened.add(key)
        untitled = builder.chance(0.3)
        builder.act(actions.Start(surface, conversation, agent, "New" if untitled else "", untitled))
    if builder.chance(0.5):
        builder.wait_for(Wait(100))


def _control_room_can(builder: Builder, key: tuple[str, str]) -> bool:
    runtime = builder.world.runtime
    return runtime is not None and key in runtime.directory.anchors and builder.chance(0.25)
