"""What a surface keeps through a crash: drafts, outbox, their pictures, request counter and chosen conversation."""

from msgspec import Struct
from msgspec.structs import replace

from anchorlab.pictures import PictureFile
from anchorlab.protocol.content import Picture
from anchorlab.protocol.frames import AnyNumbered, Say
from anchorlab.protocol.refusals import DELETED, NAME_OF_DELETED, Refusal
from anchorlab.protocol.values import Key, Scoped
from anchorlab.workspace import schema
from anchorlab.workspace.database import Workspace
from anchorlab.workspace.table import BytesTable, TableField

NOWHERE: Key = ("", "")  # the picker
_FALLBACKS = 16


class Counter(Struct, frozen=True):
    number: int


class Draft(Scoped, frozen=True, omit_defaults=True):
    text: str
    pictures: tuple[Picture, ...] = ()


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

    @property
    def pictures(self) -> tuple[Picture, ...]:
        return self.request.pictures if isinstance(self.request, Say) else ()

    @property
    def spoken(self) -> bool:
        return isinstance(self.request, Say) and self.request.spoken


def surfaces_in(workspace: Workspace) -> list[str]:
    """The surfaces that have a draft, a conversation or an outbox in a workspace."""
    models: list[type[schema.Row]] = [*schema.conversation_tables_of("surface"), schema.SurfacePicture]
    return sorted({key[0] for model in models for key in BytesTable(workspace, model).row_keys()})


class SurfaceStore:
    """Reads and writes one surface's tables.

    Each change is made inside the caller's transaction, and shows here once that commits.
    """

    _counters = TableField(schema.SurfaceCounter, Counter)
    _drafts = TableField(schema.SurfaceDraft, Draft)
    _choices = TableField(schema.SurfaceChoice, Choice)
    _outgoing = TableField(schema.SurfaceOutgoing, Outgoing)

    def __init__(self, workspace: Workspace, name: str) -> None:
        self.workspace = workspace
        self._scope = (name,)
        self._pictures = BytesTable(workspace, schema.SurfacePicture)
        self.picture_ids = {picture_id for _, picture_id in self._pictures.row_keys(name)}
        self.last_number = (self._counters.get(name) or Counter(0)).number
        drafts = self._drafts.rows(name)
        self.drafts = {draft.conversation: draft.text for draft in drafts}
        self.draft_pictures = {draft.conversation: draft.pictures for draft in drafts}
        # The last choice is the current one. Those before it are where a refusal leads back to.
        self.choices = self._choices.rows(name)
        self.outbox: dict[int, Outgoing] = {}
        self.refused: dict[int, Outgoing] = {}
        for outgoing in self._outgoing.rows(name):
            self._file(outgoing)

    def set_draft(self, conversation: Key, text: str, pictures: tuple[Picture, ...] | None = None) -> None:
        """Store a draft. With no `pictures`, the draft keeps those that it has."""
        held = self.draft_pictures.get(conversation, ())
        pictures = held if pictures is None else pictures
        if text or pictures:
            self._drafts.put(self._scope, Draft(*conversation, text, pictures))
        elif held or self.drafts.get(conversation):
            self._drafts.delete(*self._scope, *conversation)
        self.workspace.after_commit(self.drafts.__setitem__, conversation, text)
        self.workspace.after_commit(self.draft_pictures.__setitem__, conversation, pictures)
        if held != pictures:
            self.drop_unused_pictures()

    def picture(self, picture_id: str) -> bytes | None:
        held = picture_id in self.picture_ids
        return self._pictures.get(surface=self._scope[0], picture_id=picture_id) if held else None

    def add_picture(self, file: PictureFile) -> None:
        self._pictures.put((*self._scope, file.picture.id), file.data)
        self.workspace.after_commit(self.picture_ids.add, file.picture.id)

    def drop_unused_pictures(self) -> None:
        holders: list[Draft | Outgoing] = [*self._drafts.rows(*self._scope), *self._outgoing.rows(*self._scope)]
        for picture_id in self.picture_ids - {picture.id for holder in holders for picture in holder.pictures}:
            self._pictures.delete(*self._scope, picture_id)
            self.workspace.after_commit(self.picture_ids.discard, picture_id)

    def conversations(self) -> set[Key]:
        """The conversations of which it holds something that `erase` would remove."""
        held: list[Scoped] = [*self.choices, *self.refused.values()]
        drafted = {key for key, text in self.drafts.items() if text or self.draft_pictures.get(key)}
        return drafted | {each.conversation for each in held}

    def erase(self, conversation: Key) -> None:
        """Remove what is left of a deleted conversation. Its requests stay in the outbox, to be answered."""
        if conversation in self.conversations():
            self.set_draft(conversation, "", ())
            self.set_choices([choice for choice in self.choices if choice.conversation != conversation])
            for outgoing in self.refused.values():
                if outgoing.conversation == conversation:
                    self.remove(outgoing.number)
            self.workspace.after_commit(self.workspace.scrub, False)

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
        if refusal in (DELETED, NAME_OF_DELETED):  # it stays readable at the picker
            nowhere = {"agent_id": "", "conversation_id": ""}
            refused = replace(refused, request=replace(refused.request, **nowhere), **nowhere)
            self.workspace.after_commit(self.workspace.scrub, False)
        self._outgoing.put(self._scope, refused)
        self.workspace.after_commit(self._file, refused)

    def remove(self, number: int) -> None:
        self._outgoing.delete(*self._scope, number)
        self.workspace.after_commit(self._drop, number)
        if (self.outbox.get(number) or self.refused[number]).pictures:
            self.drop_unused_pictures()

    def _file(self, outgoing: Outgoing) -> None:
        self._drop(outgoing.number)
        (self.outbox if outgoing.refusal is None else self.refused)[outgoing.number] = outgoing
        self.last_number = max(self.last_number, outgoing.number)

    def _drop(self, number: int) -> None:
        self.outbox.pop(number, None)
        self.refused.pop(number, None)
