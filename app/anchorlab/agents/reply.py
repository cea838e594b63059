"""A reply as its author writes it: a text, or a list of texts, pictures, cards and tools."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from anchorlab.pictures import PictureFile
from anchorlab.protocol.content import Card, Content, Prose, Tool
from anchorlab.protocol.values import ScriptedReply, ScriptItem


class PictureItem(Content, frozen=True, tag="picture"):
    """A picture, and what it shows."""

    file: PictureFile
    alt: Prose = ""


class CardItem(Content, frozen=True, tag="card"):
    """A title, some lines and a picture."""

    title: Prose = ""
    lines: tuple[Prose, ...] = ()
    picture: PictureFile | None = None


ReplyItem = Prose | PictureItem | CardItem | Tool
Reply = Annotated[Prose | tuple[ReplyItem, ...], Meta(extra={"reply": True})]
ITEM_TYPES: dict[str, type[Content]] = {"picture": PictureItem, "card": CardItem, "tool": Tool}
Fill = Callable[[str], str]


def scripted(reply: Reply, markdown: Fill = str, plain: Fill = str) -> ScriptedReply:
    """The reply with references for its pictures. `markdown` fills in its texts, and `plain` all its other words."""
    return markdown(reply) if isinstance(reply, str) else tuple(_scripted(item, markdown, plain) for item in reply)


def files_in(reply: Reply | None) -> list[PictureFile]:
    items = reply if isinstance(reply, tuple) else ()
    files = [item.file for item in items if isinstance(item, PictureItem)]
    return files + [item.picture for item in items if isinstance(item, CardItem) and item.picture]


def _scripted(item: ReplyItem, markdown: Fill, plain: Fill) -> ScriptItem:
    match item:
        case PictureItem():
            return replace(item.file.picture, alt=plain(item.alt))
        case CardItem():
            picture = item.picture.picture if item.picture else None
            return Card(plain(item.title), tuple(map(plain, item.lines)), picture)
        case Tool():
            words = {name: plain(getattr(item, name)) for name in ("label", "result", "ask", "button")}
            return replace(item, fails=item.fails and plain(item.fails), declined=markdown(item.declined), **words)
    return markdown(item)
