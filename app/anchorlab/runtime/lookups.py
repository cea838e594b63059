"""What surfaces ask that only Realm can answer in full: older history, searches and pictures."""

from typing import NamedTuple

from msgspec.structs import replace

from anchorlab.protocol import frames, limits, refusals, search
from anchorlab.protocol.channel import Channel
from anchorlab.protocol.dialer import Dialer
from anchorlab.protocol.realm_frames import ThreadPage
from anchorlab.protocol.transfer import chunk_of
from anchorlab.protocol.values import Hit, Key
from anchorlab.runtime.conversation import Conversation
from anchorlab.runtime.services import Services
from anchorlab.runtime.store import MessageRow


class _Asked(NamedTuple):
    channel: Channel
    request: frames.Request
    held: list[MessageRow]  # for history: what the runtime had when it asked


class Lookups:
    def __init__(self, services: Services, dialer: Dialer) -> None:
        self._services, self._dialer = services, dialer
        self._asked: dict[str, _Asked] = {}  # by the id of the request to Realm

    def history(self, channel: Channel, request: frames.History, conversation: Conversation) -> None:
        held = conversation.transcript.last(self._services.sizes.page, request.before)
        agent_id, conversation_id = conversation.key  # of the anchor that the request was resolved to
        self._ask_realm(_Asked(channel, replace(request, agent_id=agent_id, conversation_id=conversation_id), held))

    def search(self, channel: Channel, request: frames.Search) -> None:
        if len(request.text) > limits.NAME_CHARACTERS:
            raise refusals.Refused(refusals.NAME_TOO_LONG)
        self._ask_realm(_Asked(channel, request, []))

    def fetch(self, channel: Channel, request: frames.Fetch, conversation: Conversation) -> None:
        if data := conversation.picture(request.picture_id):
            channel.send(frames.Fetched(request.request_id, chunk_of(data, request.index)))
        else:
            self._ask_realm(_Asked(channel, request, []))

    def take(self, answer: frames.Answer) -> None:
        """Pass on Realm's answer."""
        channel, request, held = self._forget(answer.request_id)
        if isinstance(request, frames.History) and isinstance(answer, ThreadPage):
            channel.send(self._services.anchors.load(request.conversation).page(request, answer.messages, held))
        elif isinstance(request, frames.Search) and isinstance(answer, frames.Found):
            hits = answer.hits + _hits(request, self._services.store.messages.find(stored=False))
            channel.send(frames.Found(request.request_id, self._newest_own(channel, hits)))
        else:
            channel.send(replace(answer, request_id=request.request_id))

    def give_up(self) -> None:
        """Deal with the open lookups when Realm cannot be reached."""
        for own_id in list(self._asked):
            self._answer_alone(self._forget(own_id))

    def refuse_deleted(self, conversation: Key) -> None:
        for own_id, (channel, request, _) in list(self._asked.items()):
            if request.conversation == conversation:
                self._forget(own_id)
                channel.send(frames.Error(request.request_id, refusals.DELETED))

    def _ask_realm(self, asked: _Asked) -> None:
        own_id = f"{asked.channel.sender}.{asked.channel.serial}.{asked.request.request_id}"
        if not self._dialer.live and self._dialer.failures:
            self._answer_alone(asked)
        elif own_id not in self._asked:  # else this is a resend
            self._asked[own_id] = asked
            self._dialer.request(replace(asked.request, request_id=own_id))

    def _answer_alone(self, asked: _Asked) -> None:
        """Answer a request without Realm. A picture is not refused: its request comes again until Realm is back."""
        channel, request, _ = asked
        if isinstance(request, frames.History):
            channel.send(frames.Error(request.request_id, refusals.REALM_AWAY))
        elif isinstance(request, frames.Search):
            hits = self._newest_own(channel, _hits(request, self._services.store.messages.find()))
            channel.send(frames.Found(request.request_id, hits, partial=True))

    def _forget(self, own_id: str) -> _Asked:
        self._dialer.settle(own_id)
        return self._asked.pop(own_id)

    def _newest_own(self, channel: Channel, hits: list[Hit]) -> list[Hit]:
        anchors = self._services.directory.anchors
        newest = {hit.conversation: hit for hit in sorted(hits, key=lambda hit: hit.position)}
        own = [hit for key, hit in newest.items() if key in anchors and anchors[key].subject_user_id == channel.user_id]
        return own[: limits.SEARCH_HITS]


def _hits(request: frames.Search, held: list[tuple[Key, MessageRow]]) -> list[Hit]:
    terms = search.terms_of(request.text)
    matching = ((key, row.message) for key, row in held if search.matches(terms, search.searchable(row.message)))
    return [search.hit_in(key, message, terms) for key, message in matching] if terms else []
