"""`anchorlab check` on Gradio and Chainlit: all 15 cases, and seven of them beside a Playwright script.

Both sides have 15 s of patience, and meet an app that is running already. The 15 cases include starting the app twice.
`python -m tests.benchmarks.bench_own_app steady` instead runs the 15 ten times under load, and compares the verdicts.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.helpers.outside_apps import APP_PORT, SOURCES, check_outside_app, install, isolated, start_command
from tests.helpers.own_app import check

from anchorlab.own_app.process import AppProcess

PEER = Path(__file__).parent / "peers" / "own-app"
APPS, MODEL_PORT, STEADY_RUNS = ("gradio", "chainlit"), 9100, 10
SEVEN = ("reply", "reload-after", "reload-mid", "cut-mid", "join-mid", "send-offline", "draft")


def timed(work):
    began_s = time.monotonic()
    return work(), round(time.monotonic() - began_s, 1)


@contextmanager
def running(name):
    settings = {"OPENAI_BASE_URL": f"http://127.0.0.1:{MODEL_PORT}/v1", "OPENAI_API_KEY": "none"}
    process = AppProcess(start_command(name), Path(), settings)
    try:
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", APP_PORT)) == 0:
                    break
            assert process.exit_status is None, process.last_output
            time.sleep(0.1)
        yield
    finally:
        process.kill()


def seven(name):
    peer = [install(PEER) / ".venv/bin/python", PEER / "by_hand.py", str(APP_PORT), str(MODEL_PORT)]
    with running(name), tempfile.TemporaryDirectory() as report:
        arguments = f"127.0.0.1:{APP_PORT}", "--model-port", MODEL_PORT, "--report", report
        ours, ours_s = timed(lambda: check(*arguments, cases=SEVEN))
    with running(name):
        theirs, peer_s = timed(lambda: json.loads(subprocess.check_output(peer)))
    agree = theirs == {case: verdict == "held" for case, verdict in ours.verdicts.items()}
    return {"seven_s": ours_s, "peer_seven_s": peer_s, "ratio": round(peer_s / ours_s, 2), "verdicts_agree": agree}


def fifteen(name):
    with tempfile.TemporaryDirectory() as report:
        checked, all_s = timed(lambda: check_outside_app(name, "--report", report))
    assert checked.error is None, checked.error
    return {"all_15_s": all_s, "target_s": 60}


def steady(name):
    with ExitStack() as load:
        for _ in range(os.cpu_count()):
            load.callback(load.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"])).kill)
        runs = [check_outside_app(name).verdicts for _ in range(STEADY_RUNS)]
    return {"runs": len(runs), "differing_cases": [case for case in runs[0] if len({run[case] for run in runs}) > 1]}


def main(part=None, name=None):
    if part == "seven":
        print(json.dumps(seven(name)))
        return
    for folder in (PEER, *(SOURCES / name for name in APPS)):
        install(folder)
    figures = {}
    for name in APPS:
        # The app, both sides and their models must share one network, so that part runs in a process of its own.
        command = [*isolated(), sys.executable, "-m", __spec__.name, "seven", name]
        figures[name] = (
            steady(name) if part == "steady" else fifteen(name) | json.loads(subprocess.check_output(command))
        )
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
