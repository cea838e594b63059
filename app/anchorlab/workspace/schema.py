"""The tables. A name starts with its owner, and no owner reads another's.

A row is its key columns and a JSON `body`. Whatever belongs to a conversation has `agent_id` and
`conversation_id` columns, so that one conversation can be found, or removed, in all of them.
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


CONVERSATION_TABLES: list[type[Row]] = [*ConversationRow.__subclasses__()]
TABLES: list[type[Row]] = [RuntimeEpoch, RuntimeSender, SurfaceCounter, *CONVERSATION_TABLES]
