"""The parts of a message as a surface shows them: pictures, cards, tool steps, questions and waveforms."""

import re
from collections.abc import Sequence
from math import sin
from random import Random

from msgspec.structs import replace

from anchorlab.protocol.content import Call, Card, Part, Picture, ToolStep, pictures_in
from anchorlab.protocol.values import HAN
from anchorlab.sim.actions import Approve, Decline
from anchorlab.surface.client import SurfaceClient
from anchorlab.viewmodel.chat.markdown import render
from anchorlab.viewmodel.chat.recalled import with_marks
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import device_text
from anchorlab.viewmodel.times import duration_digits
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Badge, CardView, Control, PartView, PictureView, TextView, ToolView, WaveView

TEXT_CHARACTERS = 2_000  # of a card's line, a question or a result
_SYLLABLES = re.compile(f"[{HAN}]|[^\\s{HAN}]{{1,4}}")
_SYLLABLES_A_SECOND = 4
_FEWEST_BARS, _MOST_BARS = 16, 36


def picture_view(picture: Picture, client: SurfaceClient) -> PictureView:
    state = client.pictures.state(picture.id)
    return PictureView(picture.id, picture.alt, picture.width, picture.height, state == "here", state == "absent")


def wave_view(text: str) -> WaveView:
    """Make the waveform of a spoken message.

    No microphone was used, so the same words always get the same made-up waveform.
    """
    seconds = max(1, round(len(_SYLLABLES.findall(text)) / _SYLLABLES_A_SECOND))
    bars, random = min(_MOST_BARS, _FEWEST_BARS + 3 * seconds), Random(text)
    levels = (round(9 * random.uniform(0.2, 1) * sin(3.14 * (bar + 1) / (bars + 1)) ** 0.5) for bar in range(bars))
    return WaveView(tuple(levels), duration_digits(seconds))


def own_parts(text: str, pictures: Sequence[Picture], spoken: bool, client: SurfaceClient) -> tuple[PartView, ...]:
    """What goes with a person's text."""
    wave = (wave_view(text),) if spoken else ()
    return (*(picture_view(picture, client) for picture in pictures), *wave)


def answer_controls(call: Call, client: SurfaceClient, look: Look) -> tuple[Control, ...]:
    """Decline and approve, until the call is answered here or anywhere."""
    if call.state != "asking" or call.call_id in client.answers:
        return ()
    _, question = look.gettext, client.question
    named = "" if question and question.call_id == call.call_id else call.call_id  # as a scenario's step leaves it out
    return (
        Control(f"decline:{call.call_id}", _("Decline"), (Decline(client.name, named),)),
        Control(f"approve:{call.call_id}", one_line(call.button, 40) or _("Approve"), (Approve(client.name, named),)),
    )


def _decision(call: Call, client: SurfaceClient, look: Look) -> Badge:
    _ = look.gettext
    if call.state == "asking":
        waiting = {None: _("Waiting for you"), True: _("Approving…"), False: _("Declining…")}
        return Badge(waiting[client.answers.get(call.call_id)], "pending", "clock")
    if call.state == "cancelled":
        return Badge(_("Cancelled"), "muted", "barred")
    device = device_text(call.answered_on, look)
    if call.state == "declined":
        return Badge(_("Declined on {device}").format(device=device), "muted", "close")
    return Badge(_("Approved on {device}").format(device=device), "ok", "check")


def _tool_view(call: Call, client: SurfaceClient, look: Look) -> ToolView:
    _ = look.gettext
    label, result = one_line(call.label or call.name), one_line(call.result, TEXT_CHARACTERS)
    step, detail = {
        "running": (Badge(label, "pending", "clock"), _("Working…")),
        "done": (Badge(label, "ok", "check"), result),
        "failed": (Badge(label, "fault", "warning"), _("Failed: {cause}").format(cause=result)),
    }.get(call.state, (None, ""))
    if not call.question:
        return ToolView(call.call_id, call.state, step, detail)
    question, decision = call.question.strip()[:TEXT_CHARACTERS], _decision(call, client, look)
    return ToolView(call.call_id, call.state, step, detail, question, decision, answer_controls(call, client, look))


def _card_view(card: Card, client: SurfaceClient) -> CardView:
    lines = tuple(one_line(line, TEXT_CHARACTERS) for line in card.lines)
    picture = picture_view(card.picture, client) if card.picture else None
    return CardView(one_line(card.title, TEXT_CHARACTERS), lines, picture)


def state_of_parts(parts: Sequence[Part], client: SurfaceClient) -> object:
    """All that changes how the same parts are shown."""
    if not parts or client.thread is None:
        return None
    calls = [client.thread.calls.get(part.call_id) for part in parts if isinstance(part, ToolStep)]
    asks = any(call and call.state == "asking" for call in calls)
    states = [client.pictures.state(picture.id) for picture in pictures_in(parts)]
    return states, calls, asks and (dict(client.answers), client.question)


def reply_parts(
    text: str, parts: Sequence[Part], recalled: tuple[str, ...], client: SurfaceClient, look: Look
) -> tuple[tuple[PartView, ...], int]:
    """A reply up to its last part, and where in the text its last run begins."""
    views: list[PartView] = []
    start = 0
    for part in parts:
        if (run := text[start : part.at]).strip():
            views.append(TextView(run, with_marks(render(run), recalled)))
            start = part.at
        if isinstance(part, Picture):
            views.append(picture_view(part, client))
        elif isinstance(part, Card):
            views.append(_card_view(part, client))
        elif client.thread and (call := client.thread.calls.get(part.call_id)):
            tool = _tool_view(call, client, look)
            if tool.question and views and isinstance(card := views[-1], CardView) and card.tool is None:
                views[-1] = replace(card, tool=tool)
            else:
                views.append(tool)
    return tuple(views), start
