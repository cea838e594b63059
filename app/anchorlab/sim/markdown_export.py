"""A saved conversation as Markdown. It only reads, so a world may be running."""

import base64
import time

from anchorlab.agents.rules import escape_markdown
from anchorlab.protocol.content import Call, Card, Part, Picture, in_order
from anchorlab.protocol.values import Key, Message
from anchorlab.realm.store import RealmStore
from anchorlab.runtime.running import reply_of
from anchorlab.runtime.store import RuntimeStore
from anchorlab.sim.actions import CannotApply
from anchorlab.sim.conversations import whole_thread
from anchorlab.workspace.database import Workspace

_OUTCOMES = {"asking": "waiting for an answer", "running": "still running"}


def export_conversation(workspace: Workspace, key: Key) -> str:
    """Return the whole thread and what is remembered, as Markdown. Pictures are inside the one file, at its end."""
    store = RuntimeStore(workspace)
    head = store.heads.get(*key)
    if head is None:
        raise CannotApply(f"There is no conversation “{key[1]}” with {key[0]}.")
    writer = _Writer({row.call.call_id: row.call for row in store.calls.rows(*key)})
    unfinished = (row.kept for home, row in store.turns.find(ended=False) if home == key and row.kept)
    thread = whole_thread(workspace, key) + [reply_of(kept, kept.started_ms, stopped=False) for kept in unfinished]
    blocks = [f"# {head.anchor.metadata.title}"]
    for message in sorted(thread, key=lambda message: message.position):
        blocks += _heading(message, key[0]), *map(writer.block, in_order(message.text, message.parts))
    if facts := store.recall(key):
        blocks += "## Remembered", "\n".join(f"- {name}: {value}" for name, value in facts.items())
    for label, picture in writer.pictures.values():
        data = store.pictures.get(picture_id=picture.id) or RealmStore(workspace).picture(key, picture.id) or b""
        blocks.append(f"[{label}]: data:{picture.media_type};base64,{base64.b64encode(data).decode()}")
    return "\n\n".join(blocks) + "\n"


def _heading(message: Message, agent_id: str) -> str:
    speaker = f"You, on {message.origin}" if message.from_user else agent_id.title()
    when = time.strftime("%Y-%m-%d %H:%M", time.gmtime(message.at_ms // 1000))
    marks = [mark for mark, applies in (("spoken", message.spoken), ("stopped", message.stopped)) if applies]
    return f"## {' · '.join((speaker, when, *marks))}"


def _plain(words: str) -> str:
    """Words that are not Markdown, on one line."""
    line = escape_markdown(" ".join(words.split()))
    return f"\\{line}" if line.startswith(("#", "-", "+", "=")) else line


class _Writer:
    def __init__(self, calls: dict[str, Call]) -> None:
        self.pictures: dict[str, tuple[str, Picture]] = {}  # by id, each with its label
        self._calls = calls

    def block(self, piece: str | Part) -> str:
        if isinstance(piece, str):
            return piece.strip()
        if isinstance(piece, Picture):
            label, _ = self.pictures.setdefault(piece.id, (f"picture {len(self.pictures) + 1}", piece))
            return f"![{_plain(piece.alt)}][{label}]"
        lines = self._card(piece) if isinstance(piece, Card) else self._call(self._calls[piece.call_id])
        return "\n>\n".join(f"> {line}" for line in lines if line)

    def _card(self, card: Card) -> list[str]:
        picture = self.block(card.picture) if card.picture else ""
        return [picture, f"**{_plain(card.title)}**" if card.title.strip() else "", *map(_plain, card.lines)]

    def _call(self, call: Call) -> list[str]:
        answer = f"{'Approved' if call.approved else 'Declined'} on {call.answered_on}." if call.answered_on else ""
        outcome = _OUTCOMES.get(call.state, call.state) + (f": {_plain(call.result)}" if call.result else "")
        return [f"{_plain(call.question)} {answer}".strip(), f"**{_plain(call.label)}** · {outcome}"]
