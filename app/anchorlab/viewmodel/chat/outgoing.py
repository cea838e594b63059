"""The rows of a surface's own messages that no thread holds yet: refused, waiting, or just accepted."""

from collections import Counter

from anchorlab.protocol.values import Key
from anchorlab.sim.actions import Dismiss
from anchorlab.surface.client import SurfaceClient
from anchorlab.surface.store import Outgoing
from anchorlab.viewmodel.chat.conversations import anchor_title
from anchorlab.viewmodel.chat.markdown import render_plain
from anchorlab.viewmodel.chat.parts import own_parts
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import refusal_text
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Badge, Control, Kind, MessageView


class OutgoingRows:
    """Builds the rows. Each is built again only when its inputs have changed."""

    def __init__(self, look: Look) -> None:
        self._look = look
        self._by_number: dict[int, tuple[object, MessageView]] = {}

    def build(self, client: SurfaceClient) -> list[tuple[Key, MessageView]]:
        """Every row, with the conversation that it was sent to."""
        known, self._by_number = self._by_number, {}
        groups: dict[Kind, list[Outgoing]] = {
            "refused": client.refused,
            "accepted": client.unechoed,
            "outbox": client.outbox,
        }
        equal_texts: Counter[str] = Counter()
        rows = []
        for kind, group in groups.items():
            for outgoing in group:
                equal_texts[outgoing.text] += 1
                nth, destination = equal_texts[outgoing.text], self._destination(outgoing, client)
                source = (outgoing, kind, nth, destination, client.live, outgoing.pictures and client.pictures.revision)
                entry = known.get(outgoing.number)
                if entry is None or entry[0] != source:
                    entry = source, self._row(outgoing, kind, nth, destination, client)
                self._by_number[outgoing.number] = entry
                rows.append((outgoing.conversation, entry[1]))
        return rows

    def _destination(self, outgoing: Outgoing, client: SurfaceClient) -> str:
        """Where it was sent, for the picker, which shows the rows of every conversation."""
        if client.conversation or not outgoing.conversation_id:
            return ""
        entry = client.listing.conversations.get(outgoing.conversation)
        title = anchor_title(entry.anchor) if entry else one_line(outgoing.conversation_id)
        return self._look.gettext("to {conversation}").format(conversation=title)

    def _status(self, outgoing: Outgoing, kind: Kind, live: bool) -> Badge:
        look, _ = self._look, self._look.gettext
        if outgoing.refusal:
            return Badge(
                _("Not sent. {reason}").format(reason=refusal_text(outgoing.refusal, look)), "fault", "warning"
            )
        if kind == "accepted":
            return Badge(_("Sent") if look.audience else _("accepted"), "muted", "check")
        if not live:
            return Badge(_("will send when back online"), "pending", "clock")
        return Badge(_("Sending…") if look.audience else _("sending"), "pending", "clock")

    def _row(self, outgoing: Outgoing, kind: Kind, nth: int, destination: str, client: SurfaceClient) -> MessageView:
        _, text, number = self._look.gettext, outgoing.text, outgoing.number
        controls = (
            Control(f"edit:{number}", _("Edit"), (Dismiss(client.name, text, True, nth),), "edit"),
            Control(f"dismiss:{number}", _("Dismiss"), (Dismiss(client.name, text, False, nth),), "close"),
        )
        return MessageView(
            f"o{number}",
            kind,
            True,
            text,
            render_plain(text) if text.strip() or not outgoing.pictures else (),
            destination,
            self._status(outgoing, kind, client.live),
            controls=controls if outgoing.refusal else (),
            parts=own_parts(text, outgoing.pictures, outgoing.spoken, client),
        )
