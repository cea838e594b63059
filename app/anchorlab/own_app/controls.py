"""Guessing which of a page's controls sends, stops, starts a chat, or closes a dialog."""

import re
from collections.abc import Collection, Iterable

from msgspec.structs import replace

from anchorlab.own_app.device import Control, PageView

_NEAR_PX = 90


def _word(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{words})(?![a-z])", re.IGNORECASE)


_SEND = _word("send|submit|发送|提交")
_STOP = _word("stop|abort|interrupt|cancel|停止|中止|终止")
_NOT_FOR_A_REPLY = _word(r"record\w*|dictat\w*|voice|audio|speak\w*|listen\w*|shar\w*|server|edit\w*|upload|feedback")
_NEW_CHAT = _word(
    r"new (chat|conversation|thread)|start (a |new |a new )?(chat\w*|conversation)|新(建|的)?(对话|聊天|会话)"
)
# In order of preference: what declines comes before what agrees.
_DISMISSALS = [
    _word(r"close|dismiss|skip|not now|later|no,? thanks|reject|decline|关闭|跳过|×|✕"),
    _word(
        r"ok(ay)?|got it|understood|understand|continue|done|next|start\w*|let.s go|accept|agree|确定|知道了|继续|开始"
    ),
]


def _usable(controls: Iterable[Control]) -> list[Control]:
    return [control for control in controls if control.is_enabled and control.is_reachable]


def _words(control: Control) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", f"{control.name} {control.hints}")


def appearance(control: Control) -> tuple[str, str]:
    return control.name, control.face


def send_control(view: PageView) -> Control | None:
    usable = _usable(view.controls)
    near = [each for each in usable if each.distance <= _NEAR_PX and not _NOT_FOR_A_REPLY.search(_words(each))]
    selected = [each for each in usable if "send" in each.selected_as]
    named = [each for each in near if _SEND.search(_words(each))]
    submitting = [each for each in near if each.is_submit and not _STOP.search(_words(each))]
    found = selected or named or submitting[-1:]
    return min(found, key=lambda each: each.distance, default=None)


def named_stop_control(view: PageView, idle: Collection[tuple[str, str]]) -> Control | None:
    """Find the control whose name says that it stops the reply.

    `idle` is the appearance of each control that could be used while no reply was under way.
    """
    usable = [each for each in _usable(view.controls) if not each.is_beside and not each.is_in_dialog]
    selected = [each for each in view.controls if "stop" in each.selected_as and each.is_enabled]
    named = [
        each
        for each in usable
        if _STOP.search(_words(each))
        and not _NOT_FOR_A_REPLY.search(each.name)
        and (each.distance <= _NEAR_PX or appearance(each) not in idle)
    ]
    return min(selected or named, key=lambda each: (appearance(each) in idle, each.distance), default=None)


def stop_control(view: PageView, idle: Collection[tuple[str, str]]) -> Control | None:
    """Find Stop. A control that appeared with the reply comes before one that was always there.

    One that appeared with an icon and no name is taken for Stop.
    """
    named = named_stop_control(view, idle)
    if named is not None and (named.selected_as or appearance(named) not in idle):
        return named
    new = [each for each in _usable(view.controls) if each.distance <= _NEAR_PX and appearance(each) not in idle]
    unnamed = [each for each in new if not re.search(r"[^\W\d]{2}", each.name)]
    candidates = unnamed or ([named] if named else new)
    return min(candidates, key=lambda each: (each.distance, -each.x), default=None)


def is_send(control: Control, view: PageView) -> bool:
    """Whether a click on this control, with text in the composer, sends it.

    An icon with no name counts, if it is where Send usually is.
    """
    return send_control(replace(view, controls=(control,))) is not None or control == unnamed_send_control(view)


def unnamed_send_control(view: PageView) -> Control | None:
    unnamed = [each for each in _usable(view.controls) if each.distance <= _NEAR_PX and not each.name]
    return max(unnamed, key=lambda each: each.x, default=None)


def is_stop(control: Control, view: PageView, idle: Collection[tuple[str, str]]) -> bool:
    alone = replace(view, controls=(control,))
    return bool(named_stop_control(alone, idle) or (not control.name and stop_control(alone, idle)))


def new_chat_control(view: PageView) -> Control | None:
    return next((each for each in _usable(view.controls) if _NEW_CHAT.search(each.name)), None)


def dismiss_control(view: PageView) -> Control | None:
    inside = [each for each in _usable(view.controls) if each.is_in_dialog]
    named = (each for words in _DISMISSALS for each in inside if words.search(each.name))
    return next(named, inside[0] if len(inside) == 1 else None)
