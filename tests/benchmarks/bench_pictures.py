"""A thread with 1,000 pictures beside one with none, in the desktop's window: opening it, and scrolling through it all.

Target: it opens as fast, and memory stays bounded. The pictures are different noisy photographs, 1200 by 800.
"""

import json
import tempfile
from io import BytesIO
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

from PIL import Image
from PySide6.QtWidgets import QScrollBar
from tests.helpers.surface_windows import Rig

from anchorlab.pictures import picture_from
from anchorlab.sim.actions import Join, Launch, Leave, Say, Start
from anchorlab.sim.setup import Setup
from anchorlab.sim.world import World
from anchorlab.ui.app import create_application, prepare_environment
from anchorlab.workspace.files import open_workspace

MESSAGES = 1_000
OPENINGS = 9


def photograph(seed):
    data, grain = BytesIO(), Image.frombytes("RGB", (60, 40), Random(seed).randbytes(7_200))
    grain.resize((1200, 800), Image.Resampling.BILINEAR).save(data, "JPEG")
    return picture_from(data.getvalue())


def fill(world, conversation, with_pictures):
    world.apply(Start("desktop-2", conversation))
    for number in range(MESSAGES):
        attach = (photograph(number),) if with_pictures else ()
        world.apply(Say("desktop-2", f"Number {number}", reply="Seen.", attach=attach))
        world.clock.run(world.clock.now_ms + 1_500)


def resident_mb():
    return round(int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6)


def open_ms(rig, conversation):
    """From the click until the messages are painted, and until the pictures in view are too."""
    rig.run(Leave("desktop"), 100)
    began_s = perf_counter()
    rig.run(Join("desktop", conversation))
    while not rig.desktop.view.messages:
        rig.run(10)
    rig.desktop.grab()
    messages_s = perf_counter()
    while not all(p.ready for row in rig.desktop.thread_view.widgets.values() for p in row.row.pictures):
        rig.run(10)
    rig.desktop.grab()
    return (messages_s - began_s) * 1000, (perf_counter() - began_s) * 1000


def scroll_through(rig):
    bar, sizes = rig.desktop.thread_view.verticalScrollBar(), []
    while bar.value() > 0 or rig.desktop.view.older:
        bar.triggerAction(QScrollBar.SliderAction.SliderPageStepSub)
        rig.run(60).desktop.grab()
        sizes.append(resident_mb())
    return {"pages": len(sizes), "mb_by_quarter": [sizes[(len(sizes) - 1) * quarter // 4] for quarter in range(5)]}


def main():
    prepare_environment(offscreen=True)
    create_application(offscreen=True)
    with tempfile.TemporaryDirectory() as folder:
        workspace = open_workspace(Path(folder) / "workspace.db")
        world = World(Setup(), workspace)
        world.apply(Launch("desktop-2"))
        fill(world, "plain", with_pictures=False)
        fill(world, "pictures", with_pictures=True)
        rig = Rig()
        rig.session.windowless.add("desktop-2")
        rig.session.replace_world(world)
        rig.run(Launch("desktop"), 100)
        runs = [{name: open_ms(rig, name) for name in ("plain", "pictures")} for _ in range(OPENINGS)]
        result = {
            name: {
                "first_ms": [round(ms, 1) for ms in runs[0][name]],
                "median_ms": [round(median(run[name][end] for run in runs), 1) for end in (0, 1)],
            }
            for name in ("plain", "pictures")
        }
        print(json.dumps(result | {"scrolling": scroll_through(rig)}))
        rig.close()
        workspace.close()


if __name__ == "__main__":
    main()
