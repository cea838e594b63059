"""The verbs of a scenario, one row each: what every window, menu and report calls a step.

A verb's fields are its struct's, in `sim/actions.py` or `scenario/format.py`. The words here are English, and
`look.gettext` translates them when they are shown.
"""

from typing import Literal

from msgspec import Struct

# What a verb acts on or serves. `recorded` steps come from outside the lab, and nobody writes them by hand.
Group = Literal["person", "node", "link", "realm", "recorded", "story", "check"]


class Verb(Struct, frozen=True):
    group: Group
    label: str  # on a button or in a menu
    icon: str  # its name in resources/themes/icons.json
    sentence: str = ""  # an instruction to a person, with the step's fields in braces
    hint: str = ""  # a tooltip
    aftermath: str = ""  # what the map and the timeline say once it is done
    editable: tuple[str, ...] = ()  # the fields that hold a writer's own words


def _(words: str) -> str:
    """Mark words for the catalogues."""
    return words


VERBS = {
    "launch": Verb(
        "node",
        _("Launch"),
        "play",
        _("Launch {node}."),
        hint=_("Start it again from what it had committed."),
        aftermath=_("launched"),
    ),
    "quit": Verb("person", _("Quit"), "close", _("Close the window of {surface}."), aftermath=_("not running")),
    "start": Verb(
        "person",
        _("Start a conversation"),
        "plus",
        _("On {surface}, start the conversation “{conversation}”."),
        editable=("title",),
    ),
    "join": Verb(
        "person", _("Open a conversation"), "anchor", _("On {surface}, open the conversation “{conversation}”.")
    ),
    "leave": Verb("person", _("Back to the list"), "list", _("On {surface}, go back to the list of conversations.")),
    "type": Verb(
        "person", _("Type a draft"), "edit", _("On {surface}, type “{text}” and do not send it."), editable=("text",)
    ),
    "say": Verb(
        "person", _("Send a message"), "send", _("On {surface}, send “{text}”."), editable=("text", "reply", "think")
    ),
    "add_picture": Verb("person", _("Attach a picture"), "picture", _("On {surface}, attach a picture.")),
    "remove_picture": Verb("person", _("Remove a picture"), "close", _("On {surface}, remove an attached picture.")),
    "load_picture": Verb(
        "recorded", _("A picture comes into view"), "picture", _("On {surface}, scroll to a picture.")
    ),
    "unload": Verb("recorded", _("Old messages are let go"), "minus", _("{surface} lets go of its oldest messages.")),
    "approve": Verb("person", _("Approve"), "check", _("On {surface}, approve the question.")),
    "decline": Verb("person", _("Decline"), "close", _("On {surface}, decline the question.")),
    "lock": Verb("person", _("Lock"), "lock", _("Lock {surface}."), aftermath=_("locked")),
    "unlock": Verb("person", _("Unlock"), "unlock", _("Unlock {surface}."), aftermath=_("unlocked")),
    "search": Verb("person", _("Search"), "search", _("On {surface}, search for “{text}”."), editable=("text",)),
    "stop": Verb("person", _("Stop"), "stop", _("On {surface}, press Stop.")),
    "retry": Verb("person", _("Retry"), "retry", _("On {surface}, press Retry.")),
    "scroll_back": Verb(
        "person", _("Scroll back"), "chevron-up", _("On {surface}, scroll back to load earlier messages.")
    ),
    "close": Verb("person", _("Close conversation"), "lock", _("On {surface}, close the conversation.")),
    "reopen": Verb("person", _("Reopen conversation"), "unlock", _("On {surface}, reopen the conversation.")),
    "rename": Verb(
        "person", _("Rename"), "edit", _("On {surface}, rename the conversation to “{title}”."), editable=("title",)
    ),
    "delete": Verb("person", _("Delete"), "trash", _("On {surface}, delete the conversation.")),
    "rename_conversation": Verb(
        "recorded",
        _("Rename in the control room"),
        "edit",
        _("In the control room, rename “{conversation}” to “{title}”."),
        aftermath=_("renamed"),
    ),
    "delete_conversation": Verb(
        "recorded",
        _("Delete in the control room"),
        "trash",
        _("In the control room, delete “{conversation}”."),
        aftermath=_("deleted"),
    ),
    "forget": Verb("person", _("Forget"), "trash", _("On {surface}, forget the fact “{key}”.")),
    "resolve": Verb(
        "person", _("Settle a conflict"), "memory", _("On {surface}, settle the conflict on “{key}” with Keep local.")
    ),
    "dismiss": Verb("person", _("Dismiss"), "close", _("On {surface}, dismiss the refused message “{text}”.")),
    "crash": Verb(
        "node",
        _("Crash"),
        "bolt",
        _("Crash {node}."),
        hint=_("Destroy it at once. It keeps only what it had committed."),
        aftermath=_("crashed"),
    ),
    "freeze": Verb(
        "node",
        _("Freeze"),
        "moon",
        _("Freeze {surface}."),
        hint=_("Put it to sleep, like a laptop: no timers, nothing received."),
        aftermath=_("frozen"),
    ),
    "thaw": Verb("node", _("Thaw"), "sun", _("Thaw {surface}."), hint=_("Wake it."), aftermath=_("thawed")),
    "heal": Verb(
        "link",
        _("Heal"),
        "check",
        _("Heal the link to {link}."),
        hint=_("Remove all of this link's faults."),
        aftermath=_("healed"),
    ),
    "cut": Verb(
        "link",
        _("Cut"),
        "bolt",
        _("Cut the link to {link}."),
        hint=_("Close the link so that both ends know."),
        aftermath=_("cut"),
    ),
    "blackhole": Verb(
        "link",
        _("Blackhole"),
        "bolt",
        _("Blackhole the link to {link}, so that its frames vanish."),
        hint=_("Frames vanish, and nobody is told."),
        aftermath=_("blackholed"),
    ),
    "hold": Verb(
        "link",
        _("Hold"),
        "bolt",
        _("Hold the frames on the link to {link}."),
        hint=_("Frames wait, and arrive in order once the link is healed."),
        aftermath=_("held"),
    ),
    "delay": Verb("link", _("Delay"), "bolt", _("Delay the link to {link} by {by}."), hint=_("Add latency each way.")),
    "drop": Verb(
        "link",
        _("Drop"),
        "bolt",
        _("On the link to {link}, drop the next {frame} ×{count}."),
        hint=_("Lose the next matching frames."),
        aftermath=_("drop"),
    ),
    "duplicate": Verb(
        "link",
        _("Duplicate"),
        "bolt",
        _("On the link to {link}, duplicate the next {frame} ×{count}."),
        hint=_("Deliver the next matching frames twice."),
        aftermath=_("duplicate"),
    ),
    "reorder": Verb(
        "link",
        _("Reorder"),
        "bolt",
        _("On the link to {link}, reorder the next {frame} ×{count}."),
        hint=_("Swap each of the next matching frames with the one after it."),
        aftermath=_("reorder"),
    ),
    "edit_remote": Verb(
        "realm",
        _("Edit a fact in Realm"),
        "edit",
        _("In Realm, set “{key}” of “{conversation}” to “{value}”."),
        aftermath=_("edited elsewhere"),
    ),
    "invalidate": Verb(
        "realm", _("Bar a key"), "barred", _("In Realm, bar “{key}” of “{conversation}”."), aftermath=_("barred")
    ),
    "connect": Verb("recorded", _("A program connects"), "globe", _("Connect {surface} over a real socket.")),
    "transmit": Verb("recorded", _("A program sends a frame"), "globe", _("{surface} sends its frames.")),
    "disconnect": Verb("recorded", _("A program disconnects"), "globe", _("Disconnect {surface}.")),
    "use_model": Verb("recorded", _("Use this model"), "spark", _("Answer with the model “{model}”.")),
    "model_chunk": Verb("recorded", _("The model answers"), "spark", _("The model answers.")),
    "wait": Verb("story", _("Wait"), "clock", _("Wait {duration}.")),
    "repeat": Verb("story", _("Repeat"), "retry", _("Repeat ×{times}:")),
    "caption": Verb("story", _("Caption"), "chat", editable=("text",)),
    "focus": Verb("story", _("Enlarge a window"), "eye", _("Enlarge {window}.")),
    "pause": Verb("story", _("Pause"), "pause", editable=("text",)),
    "screenshot": Verb("check", _("Screenshot"), "copy", _("Take the screenshot “{name}”.")),
    "expect": Verb("check", _("Check"), "check"),
}
