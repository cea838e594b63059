"""Pictures, replies with parts, and random steps that use them."""

from io import BytesIO

from PIL import Image

from anchorlab.agents.reply import CardItem, PictureItem
from anchorlab.pictures import picture_from
from anchorlab.protocol.content import FollowUp, Tool
from anchorlab.sim import actions


def png(colour="#cc4400", size=(120, 80)):
    data = BytesIO()
    Image.new("RGB", size, colour).save(data, "PNG")
    return data.getvalue()


PICTURE = picture_from(png())
BOOKING = (
    Tool("search", "Searched 14 inns", takes=100),
    "I found a **room**. ",
    CardItem("Riverside Inn", ("12 to 15 May", "¥78,000"), PICTURE),
    Tool("book", ask="Shall I book it?", result="Booking 4821", takes=300, button="Book it"),
    "You are all set.",
)
TEXTS = ["Hi", "", " ", "two\nlines", "\tTab", "你好 👩‍👩‍👧", "<b>&x", "no\u00a0break", "مرحبا بالعالم", "long " * 300]
REPLIES = [
    "One. Two **three** four. Hi",
    "# Plan\n\n1. a `b`\n2. [c](https://example.com)\n   - d\n\n> e\n\n---\n\n- [x] f \\(a_1\\)",
    "Look:\n\n| a | b |\n|---|---|\n| 1 | 2<br>3 |\n\n```python\nx = 1 < 2\n```",
    BOOKING,
    BOOKING,
    (PictureItem(PICTURE, "A river"), PictureItem(PICTURE), CardItem("<i>Card</i> & co")),
    (Tool("pay", ask="Pay <now> & then?", fails="No money", takes=200, declined="Fine."),),
]


def random_step(random, name, world):
    """Something that a person might do on that surface, or that might happen to it."""
    client, text, key = world.surfaces[name].client, random.choice(TEXTS), random.choice(["seat", "diet"])
    chosen = random.choice(["diary", "a", "b/c", ""]), random.choice(["mira", "mira", "kai", "nobody"])
    say = actions.Say(
        random.choice([name, name, name, "desktop-2"]),
        text,
        random.choice(REPLIES),
        think=random.choice(["", "", "Let me see."]),
        remember={key: text[:5].strip() or "x"},
        fail_after=random.choice([None, None, None, 1]),
        attach=random.choice([(), (), (PICTURE,)]),
        spoken=random.random() < 0.2,
        follow_up=random.choice([None, None, FollowUp(3000, "One *more* thing.")]),
    )
    surface = world.surfaces[name]
    mending = [
        *[actions.Unlock(name)] * 8 * client.locked,
        *[actions.Thaw(name)] * 15 * surface.frozen,
        *[actions.Heal(name)] * 8 * (not client.live),
        *[actions.Join(name, "diary"), actions.Start(name, f"n{random.randrange(99)}")] * 6 * (not client.thread),
        *[actions.Approve(name), actions.Approve(name), actions.Decline(name)] * 4 * bool(client.question),
    ]
    rare = [actions.Close, actions.Quit, actions.Crash, actions.Leave, actions.Delete, actions.Freeze, actions.Cut]
    usual = [actions.Stop, actions.Retry, actions.ScrollBack, actions.Lock, actions.Reopen, actions.RemovePicture]
    return random.choice(
        [
            *[say] * 9,
            *mending,
            *[kind(name, *chosen) for kind in (actions.Start, actions.Join)],
            *[kind(name) for kind in (*usual, *random.sample(rare, 3))],
            actions.Type(name, text),
            actions.AddPicture(name, PICTURE),
            actions.Search(name, random.choice(["", "", "room", "zzz"])),
            actions.Rename(name, random.choice(["Kyoto", "<b>京都</b> & co", ""])),
            actions.Forget(name, key),
            actions.Resolve(name, key, random.choice(["local", "remote"])),
            actions.Dismiss(name, text, random.random() < 0.5),
        ]
    )
