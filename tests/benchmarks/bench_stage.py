"""The live stage: its frames a second at 1920x1080, and how soon the editor's preview shows an edit.

The targets are 60 frames a second, and 100 ms in a story of 50 beats. It uses the display if there is one.
"""

import asyncio
import json
import os
import time
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from tests.benchmarks.bench_export import WORST_CASE

from anchorlab.scenario.yaml_io.reader import parse_scenario
from anchorlab.ui.app import create_application
from anchorlab.ui.application.features import Features
from anchorlab.ui.application.lab import Lab
from anchorlab.ui.stories.stage.preview import StoryPreview
from anchorlab.viewmodel.look import Look

SECONDS = 10
SURFACES = ("desktop", "avatar", "web")
OPENING = WORST_CASE.split("  - say:")[0]
# The devices never come to rest, while the reply streams.
GLIDING = WORST_CASE.rpartition("  - wait: settled")[0] + "".join(
    f"  - focus: {SURFACES[number % 3]}\n  - wait: 600ms\n" for number in range(40)
)


class Paints(QObject):
    def __init__(self, widget):
        super().__init__()
        self.at_s = []
        widget.installEventFilter(self)

    def eventFilter(self, _watched, event):
        if event.type() == QEvent.Type.Paint:
            self.at_s.append(time.perf_counter())
        return False


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def frames(stories, path):
    stories.play(path)
    stories.present()
    stories.show.presenter.setFixedSize(1920, 1080)
    wait(4)
    paints, began_cpu_s = Paints(stories.show.presenter.view.viewport()), time.process_time()
    wait(SECONDS)
    # A window may repaint between two frames. Counting sixtieths of a second keeps that from passing as a frame.
    slots = {int((at_s - paints.at_s[0]) * 60) for at_s in paints.at_s}
    gaps_ms = [(after - before) * 1000 for before, after in pairwise(paints.at_s)]
    return {
        "frames_a_second": round(min(60, len(slots) / SECONDS), 1),
        "gap_p99_ms": round(quantiles(gaps_ms, n=100)[98], 1),
        "core_share": round((time.process_time() - began_cpu_s) / SECONDS, 2),
    }


def fifty_beats(edited, words):
    beats = (
        f"  - caption: Beat {number}\n"
        f"  - say: {{surface: {SURFACES[number % 3]}, text: Why, reply: So {words if number == edited else number}}}\n"
        "  - wait: settled\n"
        for number in range(50)
    )
    return parse_scenario(OPENING + "".join(beats))


def edits(application):
    preview, figures = StoryPreview(), {}
    preview.resize(1000, 562)
    preview.show()
    for beat in (0, 24, 49):
        times_ms = []
        for keystrokes in range(21):
            scenario, shown = fifty_beats(beat, "a" * keystrokes), []
            connection = preview.shown.connect(lambda shown=shown: shown.append(True))
            began_s = time.perf_counter()
            preview.show_beat(scenario, Path("story.yaml"), Look(audience=True), beat)
            while not shown:
                application.processEvents()
            preview.view.viewport().grab()
            preview._windows.windows["web"].picture()  # it waits until the page has painted
            times_ms.append((time.perf_counter() - began_s) * 1000)
            preview.disconnect(connection)
            wait(0.05)
        first, *rest = times_ms
        figures[f"beat {beat + 1}"] = {
            "first_ms": round(first),
            "edit_ms": round(median(rest)),
            "worst_ms": round(max(rest)),
        }
    preview.close_windows()
    return figures


def main():
    application = create_application(offscreen="DISPLAY" not in os.environ)
    figures = {"preview": edits(application)}
    lab = Lab(Look(audience=True))
    lab.show()
    stories = Features(lab).stories
    with TemporaryDirectory() as folder:
        for name, text in (("streaming", WORST_CASE), ("streaming and gliding", GLIDING)):
            (path := Path(folder, "story.yaml")).write_text(text)
            figures[name] = frames(stories, path)
            stories.stop()
    asyncio.run(lab.close())
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
