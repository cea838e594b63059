"""The control room: seeking, panning, and what a click costs in a small workspace and in large ones."""

import asyncio
import gc
import json
import os
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QTableView

from anchorlab.scenario.runner import Runner
from anchorlab.scenario.yaml_io.reader import read_scenario
from anchorlab.sim import actions
from anchorlab.sim.setup import History, Setup
from anchorlab.sim.world import World
from anchorlab.ui.app import create_application
from anchorlab.ui.application.features import Features
from anchorlab.ui.application.lab import Lab
from anchorlab.ui.application.workspaces import Workspaces
from anchorlab.ui.control_room.window import SIZE
from anchorlab.viewmodel.look import Look
from anchorlab.workspace.files import open_workspace

BUSY_HOUR = Path(__file__).parents[1] / "scenarios" / "bench" / "busy-hour.yaml"
WORKSPACES = {
    "small": ([History("trip", 50)], 5),
    "100k_messages": ([History("trip", 50_000)], 5),
    "1000_conversations": ([History("trip", 50), *(History(f"other-{n}", 5) for n in range(999))], 5),
    "1000_facts": ([History("trip", 50)], 1000),
}


def painted_ms(lab, work):
    """Until every window has been drawn and painted."""
    began = time.perf_counter()
    work()
    lab.surface_windows.draw()
    lab.room.draw()
    QApplication.processEvents()
    return round((time.perf_counter() - began) * 1000, 1)


def spread(times_ms):
    return {"median_ms": round(median(times_ms), 1), "worst_ms": max(times_ms)}


def shown(lab):
    lab.show()
    lab.room.resize(SIZE)
    painted_ms(lab, lambda: None)
    return lab


def after_playing(minutes):
    lab, runner = Lab(Look()), Runner(read_scenario(BUSY_HOUR))
    lab.begin(runner.session)
    while runner.current and runner.world.elapsed_ms < minutes * 60_000:
        runner.step()
    return shown(lab)


def seeks(lab):
    world, random = lab.session.world, Random(1)
    instants = [world.setup.start_ms + random.randrange(world.elapsed_ms) for _ in range(60)]
    return spread([painted_ms(lab, lambda at_ms=at_ms: lab.run.seek(at_ms)) for at_ms in instants])


def pans(lab):
    lab.run.return_to_present()
    canvas, figures = lab.room.timeline.canvas, {"marks": sum(map(len, lab.run.event_log.marks.values()))}
    for name, span_ms in (("12s", 12_000), ("2min", 120_000), ("45min", 2_700_000)):
        canvas.viewport.span_ms, times_ms = span_ms, []
        for step in range(120):
            began = time.perf_counter()
            canvas.pan_to(canvas.viewport.first_ms + span_ms * step / 500)
            QApplication.processEvents()
            times_ms.append(round((time.perf_counter() - began) * 1000, 1))
        figures[name] = spread(times_ms)
    return figures


def frames(lab):
    """The table of frames, on as many as the timeline keeps."""
    figures = {"frames": len(lab.run.event_log.in_order), "open": painted_ms(lab, lambda: lab.room.show_frames(True))}
    table, search = lab.room.findChild(QTableView), lab.room.findChild(QLineEdit, "frames-search")
    bar = table.verticalScrollBar()
    figures["scroll"] = spread([painted_ms(lab, lambda at=at: bar.setValue(at * 997)) for at in range(60)])
    figures["pick"] = painted_ms(lab, lambda: lab.room.timeline.canvas.pick(lab.run.event_log.in_order[-1]))
    search.setText("say desktop")
    figures["search"] = painted_ms(lab, search.returnPressed.emit)
    figures["redraw"] = painted_ms(lab, lambda: None)
    return figures


def clicks(folder, name):
    histories, facts = WORKSPACES[name]
    workspace = open_workspace(folder / f"{name}.sqlite")
    World(Setup(history=tuple(histories)), workspace)
    lab = Lab(Look())
    Workspaces(lab)
    history = Features(lab).recent_runs.history
    lab.begin_saved(workspace)
    lab.session.paused = True
    lab.apply([actions.Join(surface, "trip") for surface in lab.session.world.surfaces])
    lab.apply([actions.Say("desktop", "Note", reply="Noted.", remember={f"key {n}": "value" for n in range(facts)})])
    lab.session.advance(5_000)
    shown(lab)
    figures = {
        "fault": painted_ms(lab, lambda: lab.apply([actions.Cut("web")])),
        "heal-all": painted_ms(lab, lambda: lab.commands.trigger("heal-all")),
        "send": painted_ms(lab, lambda: lab.apply([actions.Say("desktop", "my seat is aisle")])),
        "crash-runtime": painted_ms(lab, lambda: lab.apply([actions.Crash("runtime")])),
        "launch-runtime": painted_ms(lab, lambda: lab.apply([actions.Launch("runtime")])),
        "rewind": painted_ms(lab, lambda: lab.run.seek(lab.session.world.clock.now_ms - 2_000)),
        "back-to-now": painted_ms(lab, lab.run.return_to_present),
    }
    figures["first-save-to-history"] = painted_ms(lab, lambda: (history.save(lab.run), history.flush()))
    figures["reopen-from-history"] = painted_ms(lab, lambda: history.reopen(history.id_of(lab.run)))
    for command in (
        "recent-runs",
        "step",
        "triggers",
        "invariants",
        "flaws",
        "conversations",
        "add-check",
        "stories",
        "clean-run",
        "saved",
    ):
        figures[command] = painted_ms(lab, lambda command=command: lab.commands.trigger(command))
        for dialog in lab.room.findChildren(QDialog):
            dialog.close()
    asyncio.run(lab.close())
    return figures


def collection_ms():
    began = time.perf_counter()
    gc.collect()
    return round((time.perf_counter() - began) * 1000, 1)


def main():
    create_application(offscreen=True)
    figures = {"full_collection_ms": {"usual": collection_ms()}}
    gc.freeze()  # as the lab does
    figures["full_collection_ms"]["frozen"] = collection_ms()
    for name, minutes in (("ten_minutes", 10), ("busy_hour", 60)):
        lab = after_playing(minutes)
        figures[f"seek_{name}"] = seeks(lab)
        if minutes == 60:
            figures["pan"], figures["frames_ms"] = pans(lab), frames(lab)
        asyncio.run(lab.close())
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = folder
        figures["clicks_ms"] = {name: clicks(Path(folder), name) for name in WORKSPACES}
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
