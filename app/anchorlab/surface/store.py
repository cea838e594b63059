"""What a surface keeps through a crash: drafts, outbox, request counter and chosen conversation."""

from msgspec import Struct
from msgspec.structs import replace

from anchorlab.protocol.frames import AnyNumbered, Say
from anchorlab.protocol.refusals import Refusal
from anchorlab.protocol.values import Key, Scoped
from anchorlab.workspace import schema
from anchorlab.workspace.database import Workspace
from anchorlab.workspace.table import Table

NOWHERE: Key = ("", "")  # the picker
_FALLBACKS = 16


class Counter(Struct, frozen=True):
    number: int


class Draft(Scoped, frozen=True):
    text: str


class Choice(Scoped, frozen=True):
    place: int
    opened_by: int = 0  # the number of its `open`, until that is acknowledged


class Outgoing(Scoped, frozen=True):
    number: int
    request: AnyNumbered
    at_ms: int
    refusal: Refusal | None = None

    @property
    def text(self) -> str:
        return self.request.text if isinstance(self.request, Say) else ""


class SurfaceStore:
    """Each change is made inside the caller's transaction, and shows here once that commits."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self.workspace = workspace
        self._scope = (name,)
        self._counters = Table(workspace, schema.SurfaceCounter, Counter)
        self._drafts = Table(workspace, schema.SurfaceDraft, Draft)
        self._choices = Table(workspace, schema.SurfaceChoice, Choice)
        self._outgoing = Table(workspace, schema.SurfaceOutgoing, Outgoing)
        self.last_number = (self._counters.get(name) or Counter(0)).number
        self.drafts = {draft.conversation: draft.text for draft in self._drafts.rows(name)}
        # The last choice is the current one. Those before it are where a refusal leads back to.
        self.choices = self._choices.rows(name)
        self.outbox: dict[int, Outgoing] = {}
        self.refused: dict[int, Outgoing] = {}
        for outgoing in self._outgoing.rows(name):
            self._file(outgoing)

    def set_draft(self, conversation: Key, text: str) -> None:
        if text:
            self._drafts.put(self._scope, Draft(*conversation, text))
        elif self.drafts.get(conversation):
            self._drafts.delete(*self._scope, *conversation)
        self.workspace.after_commit(self.drafts.__setitem__, conversation, text)

    def set_choices(self, choices: list[Choice]) -> None:
        del choices[1:-_FALLBACKS]
        if choices != self.choices:
            self._choices.delete(*self._scope)
            self._choices.put_many(self._scope, choices)
            self.workspace.after_commit(setattr, self, "choices", choices)

    def add(self, outgoing: Outgoing) -> None:
        self._counters.put(self._scope, Counter(outgoing.number))
        self._outgoing.put(self._scope, outgoing)
        self.workspace.after_commit(self._file, outgoing)

    def refuse(self, number: int, refusal: Refusal) -> None:
        refused = replace(self.outbox[number], refusal=refusal)
        self._outgoing.put(self._scope, refused)
        self.workspace.after_commit(self._file, refused)

    def remove(self, number: int) -> None:
        self._outgoing.delete(*self._scope, number)
        self.workspace.after_commit(self._drop, number)

    def _file(self, outgoing: Outgoing) -> None:
        self._drop(outgoing.number)
        (self.outbox if outgoing.refusal is None else self.refused)[outgoing.number] = outgoing
        self.last_number = max(self.last_number, outgoing.number)

    def _drop(self, number: int) -> None:
        self.outbox.pop(number, None)
        self.refused.pop(number, None)
