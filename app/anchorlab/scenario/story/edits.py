"""What a designer can do to a story. Each edit returns a new story, so undo is the one before."""

import re
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, Literal, get_args

from msgspec.structs import replace

from anchorlab.agents.profile import AgentProfile, Brand, Colours
from anchorlab.protocol.values import HAN
from anchorlab.scenario.format import AnyStep, Caption, Expect, Screenshot, Wait, outline, place
from anchorlab.scenario.story.beats import Beat, Happening, Story
from anchorlab.scenario.story.completion import SETTLED, device_of
from anchorlab.scenario.story.fields import Address, replaced_at
from anchorlab.scenario.yaml_io.document import Entry
from anchorlab.sim import actions
from anchorlab.sim.surface_kinds import SURFACE_KINDS, surface_order

Kind = Literal[
    "message", "speech", "continue", "conversation", "time", "follow-up", "approve", "decline", "stop",
    "lock", "unlock", "offline", "online", "crash", "restart",
]  # fmt: skip
Card = Literal["title", "end"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_ON_A_DEVICE: dict[Kind, Callable[[str], AnyStep]] = {
    "approve": actions.Approve,
    "decline": actions.Decline,
    "stop": actions.Stop,
    "lock": actions.Lock,
    "unlock": actions.Unlock,
    "offline": actions.Cut,
    "online": actions.Heal,
    "crash": actions.Crash,
    "restart": actions.Launch,
}
_UNDOES: dict[Kind, type] = {"unlock": actions.Lock, "online": actions.Cut, "restart": actions.Crash}
_USUAL_DEVICE: dict[Kind, str] = {"speech": "avatar", "lock": "web", "offline": "web"}
WORDS_A_SECOND = 10.0  # slow enough for an audience to follow
_LATER_MS = 2 * 3_600_000
_DELTA = "turn.text_delta"
_WORD = re.compile(rf"[{HAN}]|[^\s\W{HAN}]\S*")
_QUOTING_CHECKS = ("messages", "outbox", "refused", "stored", "shows")


# Beats


def new_beat(caption: Caption | None = None, happenings: Iterable[Happening] = ()) -> Beat:
    return Beat(Happening(Entry(caption or Caption(""))), tuple(happenings))


def insert_beat(story: Story, index: int, beat: Beat) -> Story:
    return replace(story, beats=(*story.beats[:index], beat, *story.beats[index:]))


def duplicate_beat(story: Story, index: int) -> Story:
    """Copy a beat.

    The copy goes on in the same conversation, so it has none of the first's beginnings, and none of its checks.
    """

    def is_once_only(step: AnyStep) -> bool:
        inner = (placed.step for placed, _depth in outline(place([step])))
        return any(isinstance(each, actions.Start | Expect | Screenshot) for each in inner)

    def copy(happening: Happening) -> Happening:
        after = tuple(Entry(entry.step) for entry in happening.after if not is_once_only(entry.step))
        return Happening(Entry(happening.step), (), after, happening.follow_up)

    beat = story.beats[index]
    wanted = [happening for happening in beat.happenings if not is_once_only(happening.step)]
    return insert_beat(story, index + 1, Beat(copy(beat.heading), tuple(map(copy, wanted))))


def delete_beat(story: Story, index: int) -> Story:
    beats = (*story.beats[:index], *story.beats[index + 1 :])
    return _without_lost_conversations(story, replace(story, beats=beats or (new_beat(),)))


def move_beat(story: Story, index: int, to: int) -> Story:
    beats = list(story.beats)
    beats.insert(to, beats.pop(index))
    return replace(story, beats=tuple(beats))


def change_caption(story: Story, index: int, **changes: Any) -> Story:
    """Change a beat's caption. A title card that says the story's title renames the story too."""
    beat = story.beats[index]
    step = replace(beat.heading.step if changes.keys() == {"text"} else beat.caption, **changes)
    story = replaced_at(story, ("beats", index, "heading", "entry", "step"), step)
    is_the_title = beat.caption.card == "title" and beat.caption.text == story.header.title
    return change_header(story, title=changes["text"]) if is_the_title and "text" in changes else story


# Happenings


def happening_of(step: AnyStep, follow_up: str | None = None) -> Happening:
    """A step, with the wait that lets it finish."""
    is_aloud = isinstance(step, actions.Say) and (step.spoken or step.surface.startswith("avatar"))
    wait = Wait(until="spoken") if is_aloud else SETTLED
    return Happening(Entry(step), after=(Entry(wait),), follow_up=follow_up)


def add(story: Story, index: int, kind: Kind, title: str = "") -> Story:
    """Add a happening to the end of a beat, on the likeliest device. `title` is for a conversation that it begins."""
    earlier = [happening.step for beat in story.beats[: index + 1] for happening in beat.happenings]
    device = _likeliest_device(kind, earlier)
    chosen = next((step for step in reversed(earlier) if isinstance(step, actions.Choose)), None)
    steps: list[AnyStep] = []
    if kind == "conversation" or (kind in ("message", "speech", "continue") and not story.conversations):
        steps.append(new_conversation(story, device, title))
    if kind in ("message", "speech"):
        steps.append(actions.Say(device, text="", spoken=kind == "speech", pace=WORDS_A_SECOND))
    elif kind == "continue" and not steps:
        chosen = chosen or story.first_conversation(device)
        steps.append(actions.Join(device, chosen.conversation, chosen.agent))
    elif kind in ("time", "follow-up"):
        steps.append(Wait(for_ms=_LATER_MS))
    elif kind in _ON_A_DEVICE:
        steps.append(_ON_A_DEVICE[kind](device))
    return append(story, index, [happening_of(step, "" if kind == "follow-up" else None) for step in steps])


def append(story: Story, index: int, happenings: Iterable[Happening]) -> Story:
    """Add happenings to the end of a beat.

    A card shows no devices, so what is added to one goes into a new beat beside it.
    """
    beat = story.beats[index]
    if beat.caption.card:
        return insert_beat(story, index + (beat.caption.card == "title"), new_beat(happenings=happenings))
    return replaced_at(story, ("beats", index, "happenings"), (*beat.happenings, *happenings))


def remove(story: Story, key: int) -> Story:
    """Remove a happening with its waits. The checks after it are kept, since they may still hold."""
    beat, at = locate(story, key)
    listed = [story.beats[beat].heading, *story.beats[beat].happenings]
    gone = listed.pop(at + 1)
    listed[at] = replace(
        listed[at], after=(*listed[at].after, *(e for e in gone.after if not isinstance(e.step, Wait)))
    )
    set_up = story.beats[beat].set_up
    changed = Beat(listed[0], tuple(listed[1:]), set_up - (at < set_up))
    return _without_lost_conversations(story, replaced_at(story, ("beats", beat), changed))


def remove_check(story: Story, key: int) -> Story:
    """Remove one of the steps that follow a happening."""
    return _each(story, lambda each: replace(each, after=tuple(entry for entry in each.after if entry.key != key)))


def move(story: Story, key: int, to_beat: int, to: int) -> Story:
    beat, at = locate(story, key)
    listed = list(story.beats[beat].happenings)
    moved = listed.pop(at)
    story = replaced_at(story, ("beats", beat, "happenings"), tuple(listed))
    listed = list(story.beats[to_beat].happenings)
    listed.insert(to, moved)
    return replaced_at(story, ("beats", to_beat, "happenings"), tuple(listed))


def change(story: Story, key: int, address: Address, value: Any) -> Story:
    """Change a field of a happening's step."""
    old = happening(story, key)
    new = replaced_at(old, ("entry", "step", *address), value)
    if isinstance(old.step, actions.Say) and isinstance(new.step, actions.Say):
        is_reworded = old.step.reply != new.step.reply
        story = _put(story, _cutting_in(new, True) if is_reworded and cuts_in(old) else new)
        return _with_checks_following(story, old.step, new.step)
    return _put(story, new)


def change_device(story: Story, key: int, device: str) -> Story:
    old = happening(story, key)
    name = next(name for name in ("surface", "node", "link") if hasattr(old.step, name))
    new = replace(replaced_at(old, ("entry", "step", name), device), before=())
    if isinstance(new.step, actions.Say) and [entry.step for entry in old.after] == _waits_of(old.step):
        new = replace(new, after=(replace(old.after[0], step=_waits_of(new.step)[0]),))
    return _put(story, new)


def change_follow_up(story: Story, key: int, text: str) -> Story:
    return _put(story, replace(happening(story, key), follow_up=text))


def cuts_in(message: Happening) -> bool:
    """Whether the next thing happens in the middle of this message's answer."""
    wait = next((entry.step for entry in message.after if isinstance(entry.step, Wait)), None)
    return wait is not None and wait.event == _DELTA


def set_cuts_in(story: Story, key: int, is_wanted: bool) -> Story:
    return _put(story, _cutting_in(happening(story, key), is_wanted))


def happening(story: Story, key: int) -> Happening:
    beat, at = locate(story, key)
    return story.beats[beat].happenings[at]


def locate(story: Story, key: int) -> tuple[int, int]:
    """The happening's beat, and its place there."""
    places = (
        (b, at) for b, beat in enumerate(story.beats) for at, each in enumerate(beat.happenings) if each.key == key
    )
    return next(places)


def devices(story: Story) -> list[str]:
    """One of each kind, and any more that the story uses."""
    used = {device for each in story.happenings if (device := device_of(each.step))}
    return sorted({*SURFACE_KINDS, *used}, key=surface_order)


# The header


def change_header(story: Story, **changes: Any) -> Story:
    return replace(story, header=replace(story.header, **changes))


def retitle(story: Story, title: str) -> Story:
    """Change the story's title. A title card that says the story's title goes on saying it."""
    for index, beat in enumerate(story.beats):
        if beat.caption.card == "title" and beat.caption.text == story.header.title:
            return change_caption(story, index, text=title)
    return change_header(story, title=title)


def change_brand(story: Story, **changes: Any) -> Story:
    return change_header(story, brand=replace(story.header.brand or Brand(), **changes))


def change_accent(story: Story, colour: str | None) -> Story:
    """Change the brand's colour. The agent takes the brand's colour too, unless it has one of its own."""
    brand, agent = story.header.brand, own_agent(story)
    follows = agent.colours.accent in (Colours().accent, brand and brand.accent)
    story = change_brand(story, accent=colour)
    return change_agent(story, ("colours", "accent"), colour or Colours().accent) if follows else story


def own_agent(story: Story) -> AgentProfile:
    """The story's agent as its file has it. For a built-in one, that is its name and colours alone."""
    agent = story.agent
    own = next((own for own in story.header.agents if (own.id or own.name.lower()) == agent.id), None)
    return own or AgentProfile(agent.id, agent.name, colours=agent.colours)


def change_agent(story: Story, address: Address, value: Any) -> Story:
    """Change the story's agent. That makes it a branded story, with nothing stock in it."""
    agents, own = list(story.header.agents), own_agent(story)
    at = agents.index(own) if own in agents else len(agents)
    if address == ("name",):  # steps name an agent by its id, which is its name unless one is given
        own = replace(own, id=story.agent.id)
    agents[at : at + 1] = [replaced_at(own, address, value)]
    return change_header(story, agents=tuple(agents), brand=story.header.brand or Brand())


def name_device(story: Story, device: str, name: str) -> Story:
    named = story.header.devices | {device: name}
    return change_header(story, devices={device: name for device, name in named.items() if name})


def _put(story: Story, new: Happening) -> Story:
    beat, at = locate(story, new.key)
    return replaced_at(story, ("beats", beat, "happenings", at), new)


def _each(story: Story, changed: Callable[[Happening], Happening]) -> Story:
    beats = (Beat(changed(b.heading), tuple(map(changed, b.happenings)), b.set_up) for b in story.beats)
    return replace(story, beats=tuple(beats))


def _waits_of(step: AnyStep) -> list[AnyStep]:
    return [entry.step for entry in happening_of(step).after]


def _cutting_in(message: Happening, is_wanted: bool) -> Happening:
    assert isinstance(message.step, actions.Say)
    reply = message.step.reply
    first_text = next((item for item in (reply if isinstance(reply, tuple) else (reply,)) if isinstance(item, str)), "")
    half = Wait(event=_DELTA, count=max(1, len(_WORD.findall(first_text)) // 2))
    wait = half if is_wanted else _waits_of(message.step)[0]
    at = next((at for at, entry in enumerate(message.after) if isinstance(entry.step, Wait)), None)
    if at is None:
        return replace(message, after=(Entry(wait), *message.after))
    return replaced_at(message, ("after", at, "step"), wait)


def _likeliest_device(kind: Kind, earlier: list[AnyStep]) -> str:
    used = [device for step in earlier if (device := device_of(step))]
    if kind == "continue":
        return next((name for name in ("web", *SURFACE_KINDS) if name not in used), used[0]) if used else "desktop"
    undone = (device_of(step) for step in reversed(earlier) if isinstance(step, _UNDOES.get(kind, ())))
    return next(filter(None, undone), None) or _USUAL_DEVICE.get(kind) or (used[-1] if used else "desktop")


def new_conversation(story: Story, device: str, title: str) -> actions.Start:
    taken = {start.conversation for start in story.conversations} | {old.conversation for old in story.header.history}
    name = next(name for number in count(1) if (name := f"chat-{number}") not in taken)
    return actions.Start(device, name, story.agent.id, title)


def _without_lost_conversations(before: Story, story: Story) -> Story:
    """Move devices to the first conversation if nothing begins theirs any more."""
    opening = before.conversations[0] if before.conversations else None
    story = replace(story, opening=opening)
    lost = {start.chosen for start in before.conversations} - {start.chosen for start in story.conversations}

    def rejoined(each: Happening) -> Happening:
        if opening is None or not isinstance(each.step, actions.Join) or each.step.chosen not in lost:
            return each
        step = actions.Join(each.step.surface, opening.conversation, opening.agent)
        return replaced_at(each, ("entry", "step"), step)

    return _each(story, rejoined)


def _with_checks_following(story: Story, old: actions.Say, new: actions.Say) -> Story:
    """Update the checks that quote an edited message in full."""
    pairs = ((old.text, new.text), (old.reply, new.reply))
    becomes = {a.strip(): b.strip() for a, b in pairs if isinstance(a, str) and isinstance(b, str) and a != b}
    messages = (each.step for each in story.happenings if isinstance(each.step, actions.Say) and each.step is not new)
    shared = {text.strip() for other in messages for text in (other.text, other.reply) if isinstance(text, str)}

    def follow(entry: Entry) -> Entry:
        for name in _QUOTING_CHECKS if isinstance(entry.step, Expect) else ():
            for at, text in enumerate(getattr(entry.step, name) or ()):
                if text.strip() in becomes.keys() - shared:
                    entry = replaced_at(entry, ("step", name, at), becomes[text.strip()])
        return entry

    return _each(story, lambda each: replace(each, after=tuple(map(follow, each.after)))) if becomes else story
