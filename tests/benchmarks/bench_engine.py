"""The world with no windows, on one core with every invariant on: long runs, attaching, exploring, and growth."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from anchorlab.sim import actions
from anchorlab.sim.flaws import FLAWS
from anchorlab.sim.setup import History, Setup
from anchorlab.sim.world import World

ROOT = Path(__file__).parents[2]
BUSY_HOUR = (ROOT / "tests" / "scenarios" / "bench" / "busy-hour.yaml").read_text("utf-8")
OPENING = "steps:\n- launch: desktop\n- start: {surface: desktop, conversation: trip}\n- wait: settled\n"
EXCHANGE = "say: {surface: desktop, text: Hello, reply: One two three four}, wait: settled"
REMEMBERING = "- [say: {surface: desktop, text: Keep, reply: Noted it, remember: {k%d: v}}, wait: settled]\n"

# Each gives a scenario of a size, and the usual size.
GROWTH = {
    "hours": (lambda n: BUSY_HOUR.replace("times: 60", f"times: {60 * n}"), 1),
    "messages": (lambda n: f"history: [{{conversation: long, turns: {n // 2}}}]\n{OPENING}", 100_000),
    "conversations": (
        lambda n: (
            OPENING + "".join(f"- [start: {{surface: desktop, conversation: c{i}}}, {EXCHANGE}]\n" for i in range(n))
        ),
        500,
    ),
    "surfaces": (
        lambda n: (
            OPENING
            + "".join(f"- [launch: web-{i}, join: {{surface: web-{i}, conversation: trip}}]\n" for i in range(n))
            + f"- repeat: {{times: 100, steps: [{EXCHANGE}]}}"
        ),
        20,
    ),
    "steps": (lambda n: OPENING + f"- repeat: {{times: {n // 2}, steps: [{EXCHANGE}]}}", 2_000),
    "facts": (
        lambda n: (
            OPENING
            + f"- say: {{surface: desktop, text: Keep, remember: {{{', '.join(f'k{i}: v' for i in range(n))}}}}}\n"
            + f"- repeat: {{times: 20, steps: [wait: 10s, {EXCHANGE}]}}"
        ),
        1_000,
    ),
    "facts_one_a_turn": (lambda n: OPENING + "".join(REMEMBERING % i for i in range(n)), 300),
}
PAST_A_LIMIT = {
    "5 MB": "steps:\n" + "- wait: 1ms\n" * 500_000,
    "1,000,000 steps, at the end of 4.9 MB": "steps:\n"
    + "- wait: 1ms\n" * 410_000
    + "- repeat: {times: 600000, steps: [wait: 1ms]}",
    "nesting": "steps: " + "[" * 4_000_000,
    "history": "history: [{conversation: a, turns: 500001}]\nsteps: []",
}


def command(*arguments, status=0):
    """The whole process: wall seconds, peak megabytes, and what it printed."""
    began = time.perf_counter()
    line = [sys.executable, "-m", "anchorlab", *map(str, arguments)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        printed = process.stdout.read()
        _, ended, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(ended) == status, printed
    return round(time.perf_counter() - began, 2), usage.ru_maxrss // 1024, printed


def run_text(text, status=0):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "case.yaml").write_text(text, "utf-8")
        seconds, megabytes, _ = command("test", "--no-gui", folder, status=status)
    return {"s": seconds, "mb": megabytes}


def busy_hour():
    seconds = median(run_text(BUSY_HOUR)["s"] for _ in range(5))
    return {"s": seconds, "times_real_time": round(3_600 / seconds)}


def attach_ms(messages):
    world = World(Setup(history=(History("long", messages // 2),)))
    world.apply(actions.Launch("web"))
    timings = []
    for _ in range(300):
        world.apply(actions.Leave("web"))
        began = time.perf_counter()
        world.apply(actions.Join("web", "long"))
        world.clock.run(world.clock.now_ms + 30)
        timings.append(time.perf_counter() - began)
        assert len(world.surfaces["web"].client.thread.messages) == 50
    return round(median(timings) * 1000, 3)


def exploration():
    seconds, _, printed = command("explore", "--seeds", "100000:101000", "--json")
    ours = json.loads(printed)
    return {"schedules_per_s": round(ours["schedules"] / seconds), "steps_per_s": round(ours["steps"] / seconds)}


def flaws():
    starts = (0, 7_777, 123_456, 9_000_000, 2**40)
    runs = [
        command("explore", "--flaw", flaw, "--seeds", f"{at}:{at + 5_000}", "--json", status=1)
        for flaw in FLAWS
        for at in starts
    ]
    steps = [json.loads(printed)["finding"]["steps"] for _, _, printed in runs]
    return {"searches": len(runs), "slowest_s": max(seconds for seconds, _, _ in runs), "most_steps": max(steps)}


def main():
    figures = {
        "busy_hour": busy_hour(),
        "exploration": exploration(),
        "flaws_found_and_shrunk": flaws(),
        "growth": {name: {n: run_text(text(n)) for n in (usual, 10 * usual)} for name, (text, usual) in GROWTH.items()},
        "refusals": {name: run_text(text, status=2) for name, text in PAST_A_LIMIT.items()},
    }
    # Last, because a child's peak memory is never reported as less than its parent's.
    small, large = attach_ms(100), attach_ms(100_000)
    print(json.dumps(figures | {"attach_ms": {"100": small, "100000": large, "ratio": round(large / small, 2)}}))


if __name__ == "__main__":
    main()
