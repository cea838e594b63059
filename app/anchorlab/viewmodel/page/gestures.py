"""What a page reports that a person did, and the actions that this means. All of them are the page's own surface's."""

from typing import Annotated

from msgspec import Meta, Struct

from anchorlab.sim import actions
from anchorlab.viewmodel.view import SurfaceView

Count = Annotated[int, Meta(ge=0, le=2**53)]  # what JavaScript can count to


class Gesture(Struct, frozen=True, tag_field="type", kw_only=True):
    number: Count  # grows with each gesture, so that one sent twice takes effect once


class Type(Gesture, frozen=True, tag="type"):
    text: str


class Say(Gesture, frozen=True, tag="say"):
    text: str


class Press(Gesture, frozen=True, tag="press"):
    control: str
    turn: str = ""  # the one that Stop stood for when it was pressed


class Visit(Gesture, frozen=True, tag="visit"):
    agent: str
    conversation: str
    start: bool = False


AnyGesture = Type | Say | Press | Visit


def actions_of(gesture: AnyGesture, view: SurfaceView) -> tuple[actions.Action, ...]:
    """Nothing, for a control that has gone since it was pressed."""
    match gesture:
        case Type():
            return (actions.Type(view.surface, gesture.text),)
        case Say():
            return (actions.Say(view.surface, gesture.text),)
        case Visit():
            verb = actions.Start if gesture.start else actions.Join
            return (verb(view.surface, gesture.conversation, gesture.agent),)
        case Press():
            return next((control.actions for control in view.controls() if control.id == gesture.control), ())
