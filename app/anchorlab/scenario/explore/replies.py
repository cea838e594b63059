"""Random messages, with the replies, pictures, tools and follow-ups that the agent is directed to answer with."""

import io
from functools import cache
from random import Random

from anchorlab.agents.reply import CardItem, PictureItem, Reply, ReplyItem
from anchorlab.pictures import PictureFile, picture_from
from anchorlab.protocol.content import FollowUp, Tool
from anchorlab.scenario.explore.builder import Builder
from anchorlab.sim.actions import Say
from anchorlab.sim.audits.samples import EVERYDAY, REPLIES, TITLES

_UNDIRECTED = ("My seat is row {}", "What do you remember?", " ")
_PICTURE_SIDES = (2, 3, 4, 216)  # the last takes two chunks


def message(builder: Builder, surface: str, tool: bool = False, follow_up: bool = False) -> Say:
    chance, pick, number = builder.chance, builder.pick, builder.length
    if not (tool or follow_up) and chance(0.05):
        return Say(surface, pick(_UNDIRECTED).format(number))
    attach = tuple(picture(builder) for _ in range(pick((1, 1, 2)))) if chance(0.08) else ()
    text = pick(tuple(TITLES)) if chance(0.1) else "" if attach and chance(0.5) else f"Message {number}"
    reply = _reply(builder, tool)
    is_long = isinstance(reply, str) and len(reply) > 80
    return Say(
        surface,
        text,
        reply,
        think="Let me see." if chance(0.1) else "",
        emotion="happy" if chance(0.1) else None,
        remember={pick(builder.keys): f"local {number}"} if chance(0.45) else {},
        pace=1_000.0 if is_long else pick((25.0, 25.0, 4.0, 1.0)),
        fail_after=builder.random.randint(0, 4) if chance(0.1) else None,
        attach=attach,
        spoken=chance(0.05),
        follow_up=FollowUp(pick((0, 300, 1_500, 9_000)), _text(builder)) if follow_up or chance(0.04) else None,
    )


def picture(builder: Builder) -> PictureFile:
    return _noise(_PICTURE_SIDES[-1] if builder.chance(0.06) else builder.pick(_PICTURE_SIDES[:-1]))


def _reply(builder: Builder, with_tool: bool) -> Reply:
    if not with_tool and not builder.chance(0.15):
        return "" if builder.chance(0.02) else _text(builder)
    items = [_part(builder) for _ in range(builder.random.randint(0 if with_tool else 1, 2))]
    if with_tool:
        items.insert(builder.random.randint(0, len(items)), _tool(builder))
    reply: list[ReplyItem] = [_text(builder)] if builder.chance(0.5) else []
    for item in items:
        reply += [item, _text(builder)] if builder.chance(0.5) else [item]
    return tuple(reply)


def _text(builder: Builder) -> str:
    return builder.pick(REPLIES if builder.chance(0.3) else REPLIES[:EVERYDAY])


def _part(builder: Builder) -> ReplyItem:
    if builder.chance(0.25):
        return _tool(builder)
    if builder.chance(0.5):
        return PictureItem(picture(builder), builder.pick(("", "The inn")))
    return CardItem("Garden room", ("Two nights",), picture(builder) if builder.chance(0.4) else None)


def _tool(builder: Builder) -> Tool:
    chance, pick = builder.chance, builder.pick
    fails = chance(0.15)
    return Tool(
        "book",
        label=pick(("", "Booking")),
        takes=pick((0, 300, 1_000, 4_000)),
        result="" if fails else pick(("Booked", "Booked", "")),
        fails="No rooms" if fails else None,
        ask="Book it?" if chance(0.65) else "",
        declined=pick(("", "Noted.")),
        button=pick(("", "Book")),
    )


@cache
def _noise(side: int) -> PictureFile:
    from PIL import Image  # slow to load, and only some schedules need it

    png = io.BytesIO()
    Image.frombytes("RGB", (side, side), Random(side).randbytes(3 * side * side)).save(png, "PNG")
    return picture_from(png.getvalue())
