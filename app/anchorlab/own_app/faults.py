"""The link faults of a scenario, put on one device's link, and whether they really landed."""

from collections.abc import Collection

from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.network.link import BOTH_WAYS, Link, Request, SentMessage, Way
from anchorlab.own_app.privacy import public_path
from anchorlab.own_app.timeline import Entry, Timeline
from anchorlab.scenario import app_steps
from anchorlab.scenario.yaml_io.writer import duration_text
from anchorlab.sim import actions

_WAYS: dict[str, frozenset[Way]] = {
    "both": BOTH_WAYS,
    "to-runtime": frozenset({"up"}),
    "from-runtime": frozenset({"down"}),
}
_STATIC = (".js", ".mjs", ".css", ".png", ".jpg", ".svg", ".ico", ".webp", ".woff", ".woff2", ".ttf", ".map", ".wasm")


class LinkFaults:
    def __init__(self, device: str, timeline: Timeline) -> None:
        self.link = Link(self._note_request)
        self.active: dict[str, Entry] = {}  # by verb
        self._device, self._timeline = device, timeline
        self._requests: dict[Request, Entry] = {}
        self._swallowed_at_stall: int | None = None
        self._awaits_reconnection = False
        self.has_refused_send = False  # since the last message, the cut refused a request that may have carried it
        self.has_met_cut = False  # the last cut broke or refused a request

    @property
    def is_blocked(self) -> bool:
        return not self.active.keys().isdisjoint({"cut", "blackhole", "hold"})

    def apply(self, step: actions.OnLink) -> None:
        link, label = self.link, step.verb
        match step:
            case actions.Heal():
                return self._heal()
            case actions.Cut():
                self.has_met_cut = False
                link.cut()
            case actions.Blackhole():
                link.blackhole(_WAYS[step.direction])
            case actions.Hold():
                link.hold(_WAYS[step.direction])
            case actions.Delay():
                link.delay(step.by_ms / 1000, step.jitter_ms / 1000)
                label = f"delay {duration_text(step.by_ms)}"
            case app_steps.Stall():
                link.stall()
                self._swallowed_at_stall, self._awaits_reconnection = link.swallowed_bytes, True
            case app_steps.Throttle():
                link.throttle(step.kbit_per_s * 125)
                label = f"{step.kbit_per_s} kbit/s"
            case app_steps.Flap():
                link.flap(step.down_ms / 1000, step.up_ms / 1000)
            case app_steps.LoseAnswer():
                label = "answer to be lost"
        self._end(step.verb)
        self.active[step.verb] = self._timeline.begin("network", self._device, "fault", label)
        return None

    def expect_send(self, text: str, preparations: Collection[str]) -> None:
        """Have the link watch for a message.

        Call it just before a send: what the page saved while the message was typed is not the send.
        """
        self.has_refused_send = False
        order = self.active.get("lose_answer")
        self.link.message = SentMessage(text, is_to_lose=order is not None, preparations=preparations)
        if order is not None:
            order.start_s = self._timeline.now_s

    def note_model_asked(self) -> None:
        if self.link.message is not None:
            self.link.message.taken.set()

    def require_landed(self) -> None:
        """A verdict on a fault that missed would be a wrong one."""
        if "lose_answer" in self.active:
            raise CannotTry("The lab did not see the message go to the server, so it lost no answer", may_be_load=True)
        if self._swallowed_at_stall == self.link.swallowed_bytes:
            raise CannotTry("Nothing travelled on the connections that were stalled, so the stall tested nothing")

    def _heal(self) -> None:
        self._awaits_reconnection |= "cut" in self.active or "blackhole" in self.active
        self.link.heal()
        for verb in list(self.active):
            self._end(verb)

    def _end(self, verb: str) -> None:
        if entry := self.active.pop(verb, None):
            self._timeline.end(entry)

    def _note_request(self, request: Request) -> None:
        self.has_met_cut |= self.link.is_cut
        self.has_refused_send |= self.link.is_cut and request.method not in ("GET", "CONNECT")
        if request.target.endswith(_STATIC):
            return
        label = f"{'tunnel to' if request.method == 'CONNECT' else request.method} {public_path(request.target)}"
        if request.outcome == "open":
            self._requests[request] = self._timeline.begin("network", self._device, "request", label)
            if self._awaits_reconnection:
                self._awaits_reconnection = False
                self._timeline.mark("network", self._device, "good", "reconnected")
        elif entry := self._requests.pop(request, None):
            ending = "" if request.outcome == "done" else request.outcome
            entry.answer = " ".join(filter(None, (str(request.status or ""), ending)))
            self._timeline.end(entry)
        if request.outcome == "lost" and "lose_answer" in self.active:
            self.active["lose_answer"].label = "answer lost"
            self._end("lose_answer")
