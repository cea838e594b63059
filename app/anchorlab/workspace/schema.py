"""The tables. A name starts with its owner, and no owner reads another's.

A row is its key columns and a `body`, which is JSON unless its table says otherwise.

Whatever belongs to a conversation has `agent_id` and `conversation_id` columns, so that one conversation
can be found, or removed, in all of them.
"""

from peewee import BlobField, BooleanField, CompositeKey, IntegerField, Model, TextField

CONVERSATION = ("agent_id", "conversation_id")


class Row(Model):
    body = BlobField()

    class Meta:
        legacy_table_names = False


class ConversationRow(Row):
    agent_id = TextField()
    conversation_id = TextField()


class RuntimeEpoch(Row):
    name = TextField(primary_key=True)


class RuntimeSender(Row):
    sender = TextField(primary_key=True)


class RuntimeAnchor(ConversationRow):
    class Meta:
        primary_key = CompositeKey(*CONVERSATION)


class RuntimeTurn(ConversationRow):
    position = IntegerField()
    attempt = IntegerField()
    message_id = TextField(index=True)
    ended = BooleanField(index=True)

    class Meta:
        primary_key = CompositeKey(*CONVERSATION, "position", "attempt")


class RuntimeMessage(ConversationRow):
    position = IntegerField()
    stored = BooleanField(index=True)

    class Meta:
        primary_key = CompositeKey(*CONVERSATION, "position")


class RuntimeFact(ConversationRow):
    key = TextField()

    class Meta:
        primary_key = CompositeKey(*CONVERSATION, "key")


class RuntimeRecord(ConversationRow):
    position = IntegerField()
    key = TextField()
    version = IntegerField()

    class Meta:
        primary_key = CompositeKey(*CONVERSATION, "position", "key", "version")


class RuntimeBacklog(ConversationRow):
    key = TextField()
    version = IntegerField()

    class Meta:
        primary_key = CompositeKey(*CONVERSATION, "key", "version")


class RuntimeCall(ConversationRow):
    position = IntegerField()
    place = IntegerField()
    is_open = BooleanField(index=True)

    class Meta:
        primary_key = CompositeKey(*CONVERSATION, "position", "place")


class RuntimeFollowUp(ConversationRow):
    position = IntegerField()

    class Meta:
        primary_key = CompositeKey(*CONVERSATION, "position")


class RuntimePicture(ConversationRow):
    """A picture that Realm does not have yet. Its body is the picture's bytes."""

    position = IntegerField()
    picture_id = TextField(index=True)

    class Meta:
        primary_key = CompositeKey(*CONVERSATION, "position", "picture_id")


class RuntimeTombstone(Row):
    digest = TextField(primary_key=True)


class RealmMessage(ConversationRow):
    position = IntegerField()

    class Meta:
        primary_key = CompositeKey(*CONVERSATION, "position")


class RealmFact(ConversationRow):
    key = TextField()

    class Meta:
        primary_key = CompositeKey(*CONVERSATION, "key")


class RealmNotice(ConversationRow):
    number = IntegerField(primary_key=True)


class RealmPicture(Row):
    """A picture in a stored thread. Its body is the picture's bytes."""

    picture_id = TextField(primary_key=True)


class RealmPictureUse(ConversationRow):
    picture_id = TextField(index=True)

    class Meta:
        primary_key = CompositeKey(*CONVERSATION, "picture_id")


class RealmSearchBlock(ConversationRow):
    """A block of messages for searching. Its body is folded text, in UTF-8."""

    block = IntegerField()

    class Meta:
        primary_key = CompositeKey(*CONVERSATION, "block")


class RealmTombstone(Row):
    digest = TextField(primary_key=True)


class OutsideEffect(Row):
    digest = TextField()
    call_id = TextField()

    class Meta:
        primary_key = CompositeKey("digest", "call_id")


class GatewayClient(Row):
    name = TextField(primary_key=True)


class SurfacePicture(Row):
    """A picture in a draft or in the outbox. Its body is the picture's bytes."""

    surface = TextField()
    picture_id = TextField()

    class Meta:
        primary_key = CompositeKey("surface", "picture_id")


class SurfaceCounter(Row):
    surface = TextField(primary_key=True)


class SurfaceDraft(ConversationRow):
    surface = TextField()

    class Meta:
        primary_key = CompositeKey("surface", *CONVERSATION)


class SurfaceChoice(ConversationRow):
    surface = TextField()
    place = IntegerField()

    class Meta:
        primary_key = CompositeKey("surface", "place")


class SurfaceOutgoing(ConversationRow):
    surface = TextField()
    number = IntegerField()

    class Meta:
        primary_key = CompositeKey("surface", "number")


CONVERSATION_TABLES: list[type[ConversationRow]] = [*ConversationRow.__subclasses__()]
TABLES: list[type[Row]] = [
    *(model for model in Row.__subclasses__() if model is not ConversationRow),
    *CONVERSATION_TABLES,
]


def conversation_tables_of(owner: str) -> list[type[ConversationRow]]:
    return [model for model in CONVERSATION_TABLES if model.__name__.lower().startswith(owner)]
