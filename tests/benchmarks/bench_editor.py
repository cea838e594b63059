"""From a key press in the story editor to the repainted preview, in a story of 50 beats on three devices.

The target is 100 ms. The phone's page paints in its own process, which the figure does not wait for.
"""

import asyncio
import json
import os
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from anchorlab.ui.app import create_application
from anchorlab.ui.application.features import Features
from anchorlab.ui.application.lab import Lab
from anchorlab.viewmodel.look import Look

BEATS, KEYS, KEY_MS = 50, 15, 150
DEVICES = ("desktop", "avatar", "web")
ANSWER = "This one faces the river, and the kitchen is vegetarian. Shall I hold a table for you?"


def story_text():
    lines = ["title: Fifty beats", "audience: true", "brand: {name: Juniper}", "steps:"]
    for beat in range(BEATS):
        device = DEVICES[beat % 3]
        lines += [f"  - caption: Beat {beat + 1}", *(["  - wait: 2h"] if beat % 10 == 5 else [])]
        if beat < len(DEVICES):
            verb = "join" if beat else "start"
            lines += [
                f"  - launch: {device}",
                f"  - {verb}: {{surface: {device}, conversation: a}}",
                "  - wait: settled",
            ]
        lines += [f'  - say: {{surface: {device}, text: Question {beat}, reply: "{ANSWER}"}}', "  - wait: settled"]
    return "\n".join(lines) + "\n"


def wait_until(condition):
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def typing(editor, beat, field):
    """Keys come at a typist's pace, so the saves and the thumbnails between them count too."""
    preview, shown, times_ms, cpu_ms = editor.pane.preview, [], [], []
    preview.shown.connect(note := lambda: shown.append(True))
    editor.edited.choose(beat)
    editor.pane.show_beat()
    wait_until(lambda: shown and editor.edited.is_complete)
    box = next(widget for widget in editor.findChildren(QWidget, field) if widget.isVisible())
    for _ in range(KEYS):
        shown.clear()
        began_s, began_cpu_s = time.perf_counter(), time.thread_time()
        QTest.keyClicks(box, "a")
        wait_until(lambda: shown)
        preview.view.viewport().repaint()
        times_ms.append((time.perf_counter() - began_s) * 1000)
        cpu_ms.append((time.thread_time() - began_cpu_s) * 1000)
        QTest.qWait(max(1, KEY_MS - round(times_ms[-1])))
    preview.shown.disconnect(note)
    began_s = time.perf_counter()
    wait_until(lambda: editor.edited.is_saved)
    return {
        "median_ms": round(statistics.median(times_ms)),
        "median_cpu_ms": round(statistics.median(cpu_ms)),
        "worst_ms": round(max(times_ms)),
        "saved_after_ms": round((time.perf_counter() - began_s) * 1000) + KEY_MS,
    }


def main():
    with TemporaryDirectory() as folder:
        os.environ.update({f"XDG_{kind}_HOME": folder for kind in ("DATA", "CONFIG", "STATE")})
        _application = create_application(offscreen=True)
        (path := Path(folder, "story.yaml")).write_text(story_text())
        lab = Lab(Look())
        editing = Features(lab).stories.editing
        began_s = time.perf_counter()
        editing.edit(path)
        editor = editing.editor
        editor.showNormal()
        editor.resize(1440, 900)
        figures = {"open_ms": round((time.perf_counter() - began_s) * 1000)}
        wait_until(lambda: len(editor.beats.list.thumbnails) == BEATS)
        figures["all_thumbnails_s"] = round(time.perf_counter() - began_s, 1)
        for beat, field in ((49, "answer"), (49, "caption"), (24, "message"), (25, "answer"), (0, "answer")):
            figures[f"{field} of beat {beat + 1}"] = typing(editor, beat, field)
        editor.findChild(QWidget, "brand").click()
        for field in ("brand-name", "agent-name", "name-web"):
            figures[f"{field} at beat 50"] = typing(editor, 49, field)
        asyncio.run(lab.close())
    print(json.dumps(figures | {"load": round(os.getloadavg()[0], 1)}))


if __name__ == "__main__":
    main()
