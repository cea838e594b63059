"""The lines that join devices to their conversations on the stage: which are broken, and what travels on them."""

from collections import defaultdict
from dataclasses import dataclass

from anchorlab.protocol import events, frames
from anchorlab.protocol.observer import Observer
from anchorlab.protocol.values import Anchor
from anchorlab.sim.world import World
from anchorlab.surface.store import SurfaceStore
from anchorlab.viewmodel.chat.conversations import anchor_title
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.fades import towards
from anchorlab.viewmodel.stories.layout import Canvas, Slots, eased, outline_of
from anchorlab.viewmodel.stories.slide import Hub, Point, Pulse, Strand
from anchorlab.viewmodel.surface_labels import dotted
from anchorlab.viewmodel.theme import anchor_tone
from anchorlab.viewmodel.truncation import one_line

_GROW_MS, _BREAK_MS, _PULSE_MS = 600, 360, 560
_LANES_APART_PX = 44
_TITLE_CHARACTERS = 32
_QUIET = (events.ActivityRequested, events.VoiceRequested, events.LipsyncBatch, events.TurnStarted, events.TurnEnded)


@dataclass
class _Tie:
    """A device's place in a conversation."""

    anchor: Anchor
    grown: float = 0.0
    broken: float = 0.0
    cause: str = ""


class Threads(Observer):
    """Tracks each device's conversation. Add it to the world's hooks, so that it sees messages travel."""

    def __init__(self) -> None:
        self._ties: dict[str, _Tie] = {}
        self._pulses: dict[tuple[str, bool], float] = {}  # a share below 0 has yet to set out

    def sent(self, link: str, to_runtime: bool, frame: events.Frame) -> None:
        if isinstance(frame, frames.Numbered) and not isinstance(frame, frames.Open):
            self._pulses.setdefault((link, True), 0.0)

    def applied(self, surface: str, event: events.Event) -> None:
        is_echo = isinstance(event, events.TurnAccepted) and (surface, True) in self._pulses
        if isinstance(event, events.TurnEvent) and not isinstance(event, _QUIET) and not is_echo:
            inbound = [share for (_name, inwards), share in self._pulses.items() if inwards]
            self._pulses.setdefault((surface, False), min(inbound, default=1.0) - 1)

    def tone_of(self, surface: str) -> str:
        tie = self._ties.get(surface)
        if tie is None:
            return "accent"
        return "fault" if tie.broken > 0.5 else anchor_tone(tie.anchor.metadata.ordinal)

    def advance(self, world: World, look: Look, surfaces: list[str], elapsed_ms: int) -> None:
        ties = {}
        for name in surfaces:
            tie = self._ties.get(name)
            is_remembered = tie is not None and not world.is_running(name)
            if (anchor := tie.anchor if tie and is_remembered else _anchor_on(world, name)) is None:
                continue
            if tie is None or tie.anchor.conversation_anchor_id != anchor.conversation_anchor_id:
                tie = _Tie(anchor)
                self._pulses[name, False] = -_GROW_MS / _PULSE_MS  # the conversation so far comes to it
            cause = _cause_of_break(world, name, look, was_broken=tie.broken > 0)
            if tie.broken == 1 and not cause:
                self._pulses[name, False] = -_BREAK_MS / _PULSE_MS
            tie.anchor, tie.cause = anchor, cause or tie.cause
            tie.grown = towards(tie.grown, 1, elapsed_ms / _GROW_MS)
            tie.broken = towards(tie.broken, 1 if cause else 0, elapsed_ms / _BREAK_MS)
            ties[name] = tie
        self._ties = ties
        moved = ((key, share + elapsed_ms / _PULSE_MS) for key, share in self._pulses.items())
        self._pulses = {key: share for key, share in moved if share < 1 and key[0] in ties}

    def pulses(self) -> tuple[Pulse, ...]:
        return tuple(
            Pulse(name, inwards, share)
            for (name, inwards), share in self._pulses.items()
            if share > 0 and not self._ties[name].broken
        )

    def lay_out(self, slots: Slots, canvas: Canvas, look: Look) -> tuple[dict[str, Strand], tuple[Hub, ...]]:
        """Place the lines and their names.

        Each conversation's name lies between its devices. Threads that overlap take separate lanes.
        """
        groups: dict[str, dict[str, _Tie]] = defaultdict(dict)
        for name in sorted(self._ties, key=lambda name: slots[name].centre_x):
            groups[self._ties[name].anchor.conversation_anchor_id][name] = self._ties[name]
        lane = max([canvas.lane, *(outline_of(name, slots[name])[3] + 50 for name in slots if len(slots) == 1)])
        ports = {name: _port(name, slots, lane) for name in self._ties}
        strands, hubs, reached_x, is_second_lane = {}, [], -1.0, False
        for ties in groups.values():
            xs = [ports[name][0] for name in ties]
            weights = [eased(tie.grown) + 0.001 for tie in ties.values()]
            x = sum(x * weight for x, weight in zip(xs, weights, strict=True)) / sum(weights)
            is_second_lane = xs[0] - 200 < reached_x and not is_second_lane
            reached_x = max(reached_x, xs[-1] + 100)
            hub = (x, lane + _LANES_APART_PX * (0.6 if is_second_lane else -0.4) if len(groups) > 1 else lane)
            anchor = next(iter(ties.values())).anchor
            tone, title = anchor_tone(anchor.metadata.ordinal), one_line(anchor_title(anchor), _TITLE_CHARACTERS)
            text = dotted(title, look.gettext("one conversation") if len(ties) > 1 else "")
            hubs.append(Hub(hub, text, tone, max(tie.grown for tie in ties.values())))
            for name, tie in ties.items():
                strands[name] = Strand(ports[name], hub, tone, eased(tie.grown), tie.broken, tie.cause)
        return strands, tuple(hubs)


def _port(name: str, slots: Slots, lane: float) -> Point:
    _left, top, _right, bottom = outline_of(name, slots[name])
    return slots[name].centre_x, bottom if slots[name].centre_y < lane else top


def _anchor_on(world: World, name: str) -> Anchor | None:
    """The anchor that a surface shows, or showed before it crashed."""
    client = world.surfaces[name].client
    if client is not None:
        return client.thread.anchor if client.thread else None
    choices = SurfaceStore(world.workspace, name).choices
    head = world.runtime_store.heads.get(*choices[-1].conversation) if choices else None
    return head.anchor if head else None


def _cause_of_break(world: World, name: str, look: Look, *, was_broken: bool) -> str:
    _, surface = look.gettext, world.surfaces[name]
    if surface.client is None:
        return _("Crashed")
    if surface.frozen:
        return _("Asleep")
    if surface.link.blocked or world.runtime is None:
        return _("Offline")
    if not surface.client.live and (was_broken or surface.client.dialer.failures):
        return _("Reconnecting")
    return ""
