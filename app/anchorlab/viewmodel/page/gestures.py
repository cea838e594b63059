"""What a page reports that a person did, and the actions that this means. All of them are the page's own surface's."""

from typing import Annotated

from msgspec import Meta, Struct

from anchorlab.pictures import PictureFile
from anchorlab.sim import actions
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.page.files import conversation_at
from anchorlab.viewmodel.view import SurfaceView


class Gesture(Struct, frozen=True, tag_field="type", kw_only=True):
    id: Annotated[str, Meta(min_length=1, max_length=64)]  # so that one sent twice takes effect once
    at: str  # the address of the conversation that was on screen


class Visit(Gesture, frozen=True, tag="visit"):
    pass


class Start(Gesture, frozen=True, tag="start"):
    untitled: bool = False  # by the New conversation button, and not by id


class Type(Gesture, frozen=True, tag="type"):
    text: str


class Search(Gesture, frozen=True, tag="search"):
    text: str


class Say(Gesture, frozen=True, tag="say"):
    text: str
    pictures: tuple[str, ...] = ()  # as `Uploads` named them
    foreign: bool = False  # written in another tab, so it does not use up the draft here


class Press(Gesture, frozen=True, tag="press"):
    control: str
    row: str = ""  # the row that held the control
    turn: str = ""  # the turn that Stop stood for
    answer: str = ""  # the text of the control's prompt


AnyGesture = Visit | Start | Type | Search | Say | Press


class Load(Struct, frozen=True, tag="load"):
    """A picture whose bytes the surface lacks has come into view. No person did that, so it is never sent again."""

    picture: str


def move_to(address: str, surface: str) -> actions.Action:
    conversation = conversation_at(address)
    return actions.Join(surface, conversation[1], conversation[0]) if conversation else actions.Leave(surface)


def actions_of(
    gesture: AnyGesture, view: SurfaceView, look: Look, pictures: tuple[PictureFile, ...] = ()
) -> tuple[actions.Action, ...]:
    """Turn a gesture into actions. `pictures` are the files that a `Say` names."""
    surface = view.surface
    match gesture:
        case Visit():
            return (move_to(gesture.at, surface),)
        case Start():
            agent, conversation = conversation_at(gesture.at) or ("", "")
            title = look.gettext("New conversation") if gesture.untitled else ""
            return (actions.Start(surface, conversation, agent, title, untitled=gesture.untitled),)
        case Type():
            return (actions.Type(surface, gesture.text),)
        case Search():
            return (actions.Search(surface, gesture.text),)
        case Say():
            say = actions.Say(surface, gesture.text, attach=pictures)
            draft = view.composer.draft
            return (say, actions.Type(surface, draft)) if gesture.foreign and draft else (say,)
        case Press():
            return _pressed(gesture, view)


def _pressed(press: Press, view: SurfaceView) -> tuple[actions.Action, ...]:
    """Return a pressed control's actions, or none if it has gone since or has moved to a later row."""
    rows = (row for row in (*view.messages, *view.tail) if row.id == press.row)
    offered = (control for row in rows for control in row.all_controls) if press.row else view.controls()
    return next((control.answered(press.answer) for control in offered if control.id == press.control), ())
