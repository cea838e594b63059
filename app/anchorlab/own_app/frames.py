"""A real app's run as rows of the table of frames. The timeline holds no header, query or body, so neither do they."""

from collections.abc import Iterable

from anchorlab.own_app.instructions import device_title
from anchorlab.own_app.timeline import Entry
from anchorlab.viewmodel.frames import FrameRow
from anchorlab.viewmodel.look import Look

_TONES = {"fault": "fault", "bad": "fault", "missing": "fault", "good": "ok"}


def seconds_text(at_ms: int) -> str:
    return f"{at_ms / 1000:.3f} s"


def frame_rows(entries: Iterable[Entry], look: Look) -> list[FrameRow]:
    _ = look.gettext
    server, model, rows = _("Server"), _("Model"), []
    for entry in entries:
        node = device_title(entry.device).capitalize() if entry.device else model if entry.lane == "model" else server
        row = FrameRow(round(entry.start_s * 1000), node, "", entry.lane, entry.label, item=entry)
        row.tone = _TONES.get(entry.kind, "text")
        if entry.kind == "request":
            row.name, _space, row.detail = entry.label.partition(" ")
            row.target, row.answer = server, entry.answer or (_("no answer") if entry.end_s is None else "")
            row.tone = "fault" if entry.answer and not (entry.answer.isdigit() and entry.answer < "400") else "text"
        elif (entry.lane, entry.kind) == ("model", "work"):
            row.source, row.target, row.detail, row.answer = server, model, "", entry.label
        if row.target and entry.end_s is not None:
            row.took_ms = round((entry.end_s - entry.start_s) * 1000)
        rows.append(row)
    return rows
