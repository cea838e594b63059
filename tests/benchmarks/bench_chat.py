"""The lab's four windows beside Gradio and Chainlit: starting, streaming at 100 tokens a second, idling and memory.

Ours is the real command on a workspace file, offscreen as the peers' browser is headless. A ratio is the best peer's
figure over ours. Name some of `PARTS` to run only those, without the peers.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path
from statistics import median

from anchorlab.sim.actions import Join, Launch
from anchorlab.sim.setup import History, Setup
from anchorlab.sim.surface_kinds import SURFACE_KINDS
from anchorlab.sim.world import World
from anchorlab.workspace.files import open_workspace

PEER = Path(__file__).parent / "peers" / "chat-ui"
INSTALLED = Path(__file__).parents[2] / ".cache" / "peers" / "chat-ui"
# Each peer with the batching that suits it best at that length of history.
PEER_RUNS = (("gradio", 10, 0), ("chainlit", 10, 50), ("gradio", 1000, 250))
REPEATS = 3


def probe(measurement, messages, is_first_start=False):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "workspace.db"
        workspace = open_workspace(path)
        history = History("long", turns=messages // 2)
        world = World(Setup(history=(history,), start_ms=int(time.time() * 1000)), workspace)
        for name in SURFACE_KINDS:
            world.apply(Launch(name))
            world.apply(Join(name, "long"))
        world.clock.run(world.clock.now_ms + 100)
        workspace.close()
        command = [sys.executable, "-m", "tests.benchmarks.lab_probe", measurement, str(path)]
        settings = {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
        if not is_first_start:  # which opens the story browser, and draws its posters
            (Path(folder) / "anchorlab").mkdir()
            (Path(folder) / "anchorlab" / "preferences.json").write_text('{"has_seen_stories": true}')
        began_s = time.time()
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, timeout=1800)
    assert done.stdout, done.stderr
    figures = json.loads(done.stdout)
    start_ms = round((figures.pop("usable_s") - began_s) * 1000)
    return figures | {"start_to_usable_ms": start_ms} if measurement == "start" else figures


def medians(measurement, messages):
    runs = [probe(measurement, messages) for _ in range(REPEATS)]
    return {name: median(run[name] for run in runs) for name in runs[0]}


PARTS = {
    "start": lambda: medians("start", 10),
    "tokens": lambda: {messages: medians("tokens", messages) for messages in (10, 1000, 100_000)},
    "long_replies": lambda: probe("long_replies", 10),
    "opening": lambda: {messages: probe("opening", messages) for messages in (100, 100_000)},
    "idle": lambda: probe("idle", 10),
    "first_start": lambda: probe("first_start", 10, is_first_start=True),
    "long_run": lambda: probe("long_run", 10),
    "crashes": lambda: probe("crashes", 100),
}


def peer(name, messages, flush_ms):
    python = INSTALLED / name / "bin" / "python"
    if not python.exists():
        venv.create(INSTALLED / name, with_pip=True)
    requirements = PEER / f"requirements-{name}.txt"
    subprocess.run([python, "-m", "pip", "install", "-qr", requirements], check=True, capture_output=True)
    command = [python, "-B", PEER / "bench.py", name, str(messages), str(REPEATS)]
    figures = json.loads(subprocess.check_output(command, env=os.environ | {"FLUSH_MS": str(flush_ms)}))
    kept = ("peer", "history", "start_to_usable_ms", "open_page_ms", "token_p50_ms", "token_p99_ms", "load1")
    return {name: figures[name] for name in kept} | {"mb": figures["server_rss_mb"] + figures["browser_pss_mb"]}


def ratios(ours, peers):
    def best(figure, messages):
        return min(run[figure] for run in peers if run["history"] == messages)

    found = {"start": best("start_to_usable_ms", 10) / ours["start"]["start_to_usable_ms"]}
    for messages, figures in ours["tokens"].items():
        for end in ("widget", "dom"):
            found[f"{end}_p99_at_{messages}"] = best("token_p99_ms", min(messages, 1000)) / figures[f"{end}_p99_ms"]
    return {name: round(ratio, 2) for name, ratio in found.items()}


def main(parts):
    result = {"ours": {name: PARTS[name]() for name in parts or PARTS}}
    if not parts:
        result["peers"] = [peer(*run) for run in PEER_RUNS]
        result["ratio"] = ratios(result["ours"], result["peers"])
    print(json.dumps(result))


if __name__ == "__main__":
    main(sys.argv[1:])
