"""A story as beats, each a caption and a few happenings, and how that maps to a scenario's steps."""

import json
from collections.abc import Iterable, Iterator
from itertools import accumulate, takewhile
from typing import TypeGuard

from msgspec import Struct
from msgspec.structs import replace

from anchorlab.agents.builtin import profiles_with
from anchorlab.agents.profile import AgentProfile
from anchorlab.protocol.content import FollowUp, Tool
from anchorlab.scenario.format import (
    AnyStep,
    Caption,
    Expect,
    Focus,
    Pause,
    Repeat,
    Scenario,
    Screenshot,
    Wait,
    expand,
    place,
)
from anchorlab.scenario.player import LONG_WAIT_MS
from anchorlab.scenario.yaml_io.document import Entry
from anchorlab.sim.actions import DEFAULT_AGENT, Approve, Choose, Decide, Launch, Say, Start, Unlock

AUTO = "auto"  # marks a step that the editor added, and may take away again
_FOLLOW_UP = "follow-up: "


class Happening(Struct, frozen=True):
    """One thing that happens, with the launch before it and the waits and checks after it."""

    entry: Entry
    before: tuple[Entry, ...] = ()
    after: tuple[Entry, ...] = ()
    follow_up: str | None = None  # on a wait: what the agent says by itself when the time has passed

    @property
    def step(self) -> AnyStep:
        return self.entry.step

    @property
    def key(self) -> int:
        return self.entry.key

    @property
    def entries(self) -> tuple[Entry, ...]:
        return (*self.before, self.entry, *self.after)


class Beat(Struct, frozen=True):
    heading: Happening  # its step is the caption or the pause
    happenings: tuple[Happening, ...] = ()
    set_up: int = 0  # how many of the happenings the file has before its first caption

    @property
    def caption(self) -> Caption:
        step = self.heading.step
        assert isinstance(step, Caption | Pause)
        return step if isinstance(step, Caption) else Caption(step.text)

    @property
    def key(self) -> int:
        return self.heading.key

    @property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(entry for happening in (self.heading, *self.happenings) for entry in happening.entries)


class Story(Struct, frozen=True):
    header: Scenario  # with no steps
    beats: tuple[Beat, ...]
    opening: Start | None = None  # the conversation to begin if something is said before any has begun
    implied_caption: int = 0  # the key of a first caption that the file does not have
    as_written: tuple[AnyStep, ...] = ()  # the file's steps up to the first that the editor added or switched off

    @property
    def happenings(self) -> list[Happening]:
        return [happening for beat in self.beats for happening in beat.happenings]

    @property
    def conversations(self) -> list[Start]:
        """Each conversation that the story begins, once."""
        steps = [happening.step for happening in self.happenings]
        starts = [step for step in (self.opening, *steps) if isinstance(step, Start)]
        return list({start.chosen: start for start in starts}.values())

    @property
    def agent(self) -> AgentProfile:
        """The agent that the story is about."""
        profiles = profiles_with(self.header.agents)
        chosen = next((profiles.get(start.agent) for start in self.conversations), None)
        return chosen or next(iter(profiles.values()))

    def first_conversation(self, surface: str) -> Start:
        known = self.conversations
        return replace(known[0], surface=surface) if known else Start(surface, "chat", self.agent.id or DEFAULT_AGENT)

    def played_beats(self) -> list[int]:
        """Number each beat as a player does, which also counts the captions inside a `repeat`."""
        repeats = (place(e.step for e in beat.entries if isinstance(e.step, Repeat)) for beat in self.beats[:-1])
        inner = (sum(isinstance(placed.step, Caption | Pause) for placed in expand(steps)) for steps in repeats)
        return list(accumulate((1 + count for count in inner), initial=0))


def is_long_wait(step: AnyStep) -> TypeGuard[Wait]:
    return isinstance(step, Wait) and (step.for_ms or 0) >= LONG_WAIT_MS


def story_of(header: Scenario, entries: Iterable[Entry]) -> Story:
    """Group a file's steps into beats."""
    entries = list(entries)
    opening = next((entry.step for entry in entries if isinstance(entry.step, Start)), None)
    happenings = _grouped(_without_auto(entries))
    plain, story = (_in_beats(header, each, opening) for each in (happenings, _with_follow_ups(list(happenings))))
    steps = [[entry.step for entries in entries_by_beat(each) for entry in entries] for each in (plain, story)]
    story = story if steps[0] == steps[1] else plain  # or a save would give a follow-up to another message
    written = (entry.step for entry in takewhile(lambda entry: not entry.is_off and entry.mark != AUTO, entries))
    return replace(story, as_written=tuple(step for step in written if not isinstance(step, Caption | Pause)))


def _in_beats(header: Scenario, happenings: list[Happening], opening: Start | None) -> Story:
    beats: list[Beat] = []
    starts = [index for index, happening in enumerate(happenings) if isinstance(happening.step, Caption | Pause)]
    if not starts:
        heading = Happening(Entry(Caption("")))
        return Story(header, (Beat(heading, tuple(happenings)),), opening, heading.key)
    for start, end in zip(starts, [*starts[1:], len(happenings)], strict=True):
        set_up = [] if beats else happenings[:start]
        beats.append(Beat(happenings[start], (*set_up, *happenings[start + 1 : end]), len(set_up)))
    return Story(header, tuple(beats), opening)


def entries_by_beat(story: Story) -> list[list[Entry]]:
    """The steps that the story's author chose, in the file's order. `completion` adds what they need to run."""
    changed = _follow_up_entries(story)
    found = []
    for index, beat in enumerate(story.beats):
        set_up = beat.set_up if index == 0 else 0
        ordered = (*beat.happenings[:set_up], beat.heading, *beat.happenings[set_up:])
        found.append([changed.get(entry.key, entry) for happening in ordered for entry in happening.entries])
    if len(found) == 1:  # a later beat would take the first one's steps as its set-up
        found[0] = [entry for entry in found[0] if (entry.key, entry.step) != (story.implied_caption, Caption(""))]
    return found


def _without_auto(entries: list[Entry]) -> Iterator[Entry]:
    above = ""
    for entry in entries:
        above += entry.above
        if entry.mark != AUTO or not isinstance(entry.step, Launch | Choose | Unlock | Wait):
            yield replace(entry, above=above, is_off=False)
            above = ""


def _grouped(entries: Iterable[Entry]) -> list[Happening]:
    happenings: list[Happening] = []
    for entry in entries:
        step, last = entry.step, happenings[-1] if happenings else None
        if last and isinstance(step, Wait | Expect | Screenshot | Focus) and not is_long_wait(step):
            happenings[-1] = replace(last, after=(*last.after, entry))
        elif last and not last.after and isinstance(step, Choose) and last.step == Launch(step.surface):
            happenings[-1] = Happening(entry, before=(last.entry,))
        else:
            happenings.append(Happening(entry))
    return happenings


def _with_follow_ups(happenings: list[Happening]) -> list[Happening]:
    """Give each follow-up a happening of its own.

    A file has a follow-up on the message that causes it. A story shows it where it arrives.
    """
    waited_ms: dict[int, int] = {}  # since the end of each answer that has one
    asking: int | None = None
    for index, happening in enumerate(happenings):
        step, mark = happening.step, happening.entry.mark
        if isinstance(step, Say):
            asking = index if step.follow_up and asks(step) else None
            if step.follow_up and asking is None:
                waited_ms[index] = 0
        elif isinstance(step, Approve) and asking is not None:
            waited_ms[asking], asking = 0, None
        elif mark.startswith(_FOLLOW_UP) and is_long_wait(step):
            text = json.loads(mark.removeprefix(_FOLLOW_UP))
            happenings[index] = replace(happening, entry=replace(happening.entry, mark=""), follow_up=text)
        if not is_long_wait(step):
            continue
        for cause in reversed(waited_ms):
            waited_ms[cause] += step.for_ms or 0
            message = happenings[cause].entry
            assert isinstance(message.step, Say)
            due = message.step.follow_up
            if due and due.after == waited_ms[cause] and happenings[index].follow_up is None:
                happenings[index] = replace(happening, follow_up=due.text)
                plain = replace(message, step=replace(message.step, follow_up=None))
                happenings[cause] = replace(happenings[cause], entry=plain)
    return happenings


def follow_up_causes(story: Story) -> dict[int, tuple[Happening, int]]:
    """Map each follow-up that can arrive, by key, to the message that causes it and the time between them."""
    causes: dict[int, tuple[Happening, int]] = {}
    free: list[tuple[Happening, int]] = []  # the messages with no follow-up yet, each with its time
    asking: tuple[Happening, int] | None = None  # its answer ends only with a yes
    now_ms = 0
    for happening in story.happenings:
        step = happening.step
        if isinstance(step, Say):
            answer = (happening, now_ms) if step.follow_up is None and not is_empty(step) else None
            asking = answer if asks(step) else None
            free += [answer] if answer and not asking else []
        elif isinstance(step, Decide):
            free += [(asking[0], now_ms)] if asking and isinstance(step, Approve) else []
            asking = None
        elif is_long_wait(step):
            now_ms += step.for_ms or 0
            if free and (happening.follow_up or "").strip():
                message, sent_ms = free.pop()
                causes[happening.key] = message, now_ms - sent_ms
    return causes


def asks(message: Say) -> bool:
    return isinstance(message.reply, tuple) and any(isinstance(item, Tool) and item.ask for item in message.reply)


def is_empty(message: Say) -> bool:
    return not message.text.strip() and not message.attach


def _follow_up_entries(story: Story) -> dict[int, Entry]:
    """The entries that differ in the file because of follow-ups. One with no cause is kept in a comment."""
    causes, changed = follow_up_causes(story), {}
    for happening in story.happenings:
        if happening.key in causes:
            message, after_ms = causes[happening.key]
            assert isinstance(message.step, Say)
            step = replace(message.step, follow_up=FollowUp(after_ms, happening.follow_up or ""))
            changed[message.key] = replace(message.entry, step=step)
        elif happening.follow_up is not None:
            changed[happening.key] = replace(happening.entry, mark=_FOLLOW_UP + json.dumps(happening.follow_up))
    return changed
