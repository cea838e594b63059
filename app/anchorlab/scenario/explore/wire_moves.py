"""The explorer's moves as another program on the wire, which sends what the lab's own surfaces never would."""

from typing import Any

from msgspec.structs import replace

from anchorlab.protocol import frames, limits
from anchorlab.protocol.values import Key, Script
from anchorlab.scenario.explore import replies
from anchorlab.scenario.explore.builder import Builder
from anchorlab.scenario.format import Wait
from anchorlab.sim import actions

PROGRAM = "web-app1"
_LONGEST = "n" * limits.NAME_CHARACTERS
_ODD_NAMES = ("", " ", _LONGEST, _LONGEST + "n")


def send_odd_frames(builder: Builder) -> None:
    if builder.world.setup.flaws:
        return  # a flaw is best shown by what people do
    remote = builder.world.remotes.get(PROGRAM)
    if remote is None or remote.channel is None or builder.chance(0.1):
        builder.act(actions.Connect(PROGRAM))
    for _ in range(builder.random.randint(1, 3)):
        key = builder.pick(builder.conversations)
        if builder.chance(0.15):
            key = builder.pick(
                (("nobody", key[1]), (key[0], builder.pick(_ODD_NAMES)), (builder.pick(_ODD_NAMES), "a"))
            )
        request = _numbered(builder, key) if builder.chance(0.6) else _unnumbered(builder, key)
        builder.act(actions.Transmit(PROGRAM, replace(request, request_id="") if builder.chance(0.04) else request))
        builder.wait_for(Wait(1))
    if builder.chance(0.1):
        builder.act(actions.Disconnect(PROGRAM))


def _numbered(builder: Builder, key: Key) -> Any:
    pick, store = builder.pick, builder.world.runtime_store
    last = sender.last_number if (sender := store.senders.get(PROGRAM)) else 0
    number = pick((last + 1,) * 8 + (last, 1, last + 2, 0))
    message_ids = [row.message_id for _, row in store.turns.find()][-4:]
    picture = replies.picture(builder).picture
    largest = replace(picture, size=limits.PICTURE_BYTES)
    too_large = replace(largest, size=largest.size + 1)
    lengths = limits.MESSAGE_CHARACTERS, limits.MESSAGE_CHARACTERS + 1
    options: tuple[tuple[Any, dict[str, object]], ...] = (
        (frames.Open, {"title": pick(_ODD_NAMES)}),
        (frames.Say, {"text": "w" * pick(lengths), "script": Script("Noted.")}),
        (frames.Say, {"text": "", "pictures": pick(((largest,) * 3, (largest,) * 3 + (picture,), (too_large,)))}),
        (frames.Say, {"text": "", "pictures": (picture,) * pick((limits.PICTURES, limits.PICTURES + 1))}),
        (frames.Stop, {"message_id": pick((*message_ids, *message_ids, *_ODD_NAMES))}),
        (frames.Forget, {"key": pick(_ODD_NAMES)}),
        (frames.Approve, {"call_id": "no-such-call"}),
    )
    kind, fields = pick(options)
    return kind(f"r{builder.length}", *key, number=number, oldest=pick((0, number)), **fields)


def _unnumbered(builder: Builder, key: Key) -> Any:
    pick, random, name = builder.pick, builder.random, f"q{builder.length}"
    ledger = builder.world.monitor.by_conversation.get(key)
    epoch, sequence = ledger.cursor if ledger else (1, 0)
    behind = pick((-1, 0, 1, builder.world.setup.sizes.buffer, builder.world.setup.sizes.buffer + 1))
    return pick(
        (
            frames.Attach(name, *key, serial=random.randint(0, 2), cursor=(epoch, max(0, sequence - behind))),
            frames.Attach(name, *key, serial=random.randint(0, 2), opened_by=random.randint(0, 2)),
            frames.Detach(name, serial=random.randint(0, 2)),
            frames.List(name),
            frames.History(name, *key, before=random.randint(0, 9)),
            frames.Read(name, *key, position=pick((0, 1, 3, 999))),
            frames.Search(name, text=pick(_ODD_NAMES)),
            frames.Fetch(name, *key, picture_id=replies.picture(builder).picture.id, index=0),
        )
    )
