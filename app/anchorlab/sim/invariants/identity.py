"""`identity` and `isolation`: a conversation is one anchor, and nothing crosses between two."""

from typing import TYPE_CHECKING

from anchorlab.protocol import events, frames
from anchorlab.protocol.agent import Prompt
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import Anchor, Key
from anchorlab.sim.invariants.base import Invariant, on_applied, on_emitted, quote
from anchorlab.sim.invariants.ledger import Ledger
from anchorlab.sim.invariants.phrases import _
from anchorlab.surface.client import SurfaceClient

if TYPE_CHECKING:
    from anchorlab.sim.invariants.monitor import Monitor


class Identity(Invariant):
    name = "identity"

    def __init__(self, monitor: "Monitor") -> None:
        super().__init__(monitor)
        self._anchors: dict[Key, str] = {}

    def loaded(self, anchor: Anchor, epoch: int) -> None:
        self._check("runtime", anchor.conversation, anchor.conversation_anchor_id)

    @on_emitted(events.AnchorDeleted)
    def _is_left_to_erased(self, ledger: Ledger, event: events.AnchorDeleted) -> None:
        self._anchors.pop(ledger.conversation, None)

    def took(self, client: SurfaceClient, ledger: Ledger | None, answer: frames.Answer) -> None:
        if isinstance(answer, frames.Snapshot):
            self._check(client.name, client.follower.conversation, answer.anchor.conversation_anchor_id)

    def _check(self, node: str, conversation: Key, anchor_id: str) -> None:
        known = self._anchors.setdefault(conversation, anchor_id)
        if known != anchor_id:
            self.fail(
                node,
                _("{conversation} is on {anchor}").fill(conversation=quote(conversation[1]), anchor=anchor_id),
                _("it has been {anchor} from the start").fill(anchor=known),
            )


class Isolation(Invariant):
    name = "isolation"
    _request: frames.Numbered | None = None  # the one whose events are being emitted

    def decided(self, sender: str, request: frames.Numbered, refusal: Refusal | None) -> None:
        self._request = request

    @on_emitted(events.TurnAccepted, events.InterruptAck)
    def _lands_where_it_was_sent(self, ledger: Ledger, event: events.Event) -> None:
        request = self._request
        is_follow_up = isinstance(event, events.TurnAccepted) and event.turn.follow_up  # no request brought it
        if request is not None and not is_follow_up and request.conversation != ledger.conversation:
            what = (
                quote(request.text)
                if isinstance(request, frames.Say)
                else _("a {frame}").fill(frame=events.name_of(type(request)))
            )
            self._crossed(
                "runtime",
                _("{what} reached {conversation}").fill(what=what, conversation=quote(ledger.conversation[1])),
                request.conversation,
            )

    @on_applied(events.TurnAccepted, events.TurnStarted, events.InterruptAck, events.ReplicationUpdated)
    def _is_of_the_chosen_conversation(self, client: SurfaceClient, ledger: Ledger, event: object) -> None:
        """The other events each follow one of these, or a snapshot, on the same anchor."""
        if ledger.conversation != client.follower.conversation:
            happened = _("something from another thread shows in {conversation}").fill(
                conversation=quote(client.follower.conversation[1])
            )
            self._crossed(client.name, happened, ledger.conversation)

    def took(self, client: SurfaceClient, ledger: Ledger | None, answer: frames.Answer) -> None:
        if ledger is not None and isinstance(answer, frames.Excerpt) and (answer.messages or answer.records):
            self._is_of_the_chosen_conversation(client, ledger, answer)

    def prompted(self, prompt: Prompt) -> None:
        ledger = self.monitor.by_conversation[prompt.anchor.conversation]
        for message in (*prompt.earlier, prompt.message):
            if message.position >= ledger.known_from and ledger.message_at(message.position) != message:
                self.fail(
                    "runtime",
                    _("a prompt holds {text}").fill(text=quote(message.text)),
                    _("{title} does not").fill(title=quote(ledger.title)),
                )
        own = ledger.recall()
        for key, value in () if ledger.recalls(prompt.facts) else prompt.facts.items():
            if own.get(key) != value:
                for other in self.monitor.by_conversation.values():
                    if other.recall().get(key) == value:
                        fact = f"{key}: {value}"
                        happened = _("the prompt for {title} recalls {fact}").fill(
                            title=quote(ledger.title), fact=quote(fact)
                        )
                        self._crossed("runtime", happened, other.conversation)

    def _crossed(self, node: str, happened: str, home: Key) -> None:
        self.fail(
            node, happened, _("it belongs to {conversation} and should stay there").fill(conversation=quote(home[1]))
        )
