"""Twelve screenshots of three windows, beside Playwright doing the same: cold, per further story, and as a suite.

Both compare with baselines that they wrote just before. Cold is the whole command, start to exit.
"""

import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

import anchorlab

PEER = Path(__file__).parent / "peers" / "screenshots"
INSTALLED = Path(__file__).parents[2] / ".cache" / "peers" / "screenshots"
STORY = (Path(__file__).parents[1] / "scenarios" / "bench" / "twelve-screenshots.yaml").read_text("utf-8")
COLD_RUNS, WARM_STORIES, SUITE_STORIES = 5, 11, 200


def timed_test(*arguments):
    began = time.perf_counter()
    command = [sys.executable, "-m", "anchorlab", "test", "--json", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return (time.perf_counter() - began) * 1000, json.loads(done.stdout)["scenarios"]


def suite(folder, stories):
    folder.mkdir()
    for number, story in enumerate(stories):
        (folder / f"story-{number:03}.yaml").write_text(story, "utf-8")
    return timed_test(folder, "--update")[0]


def varied(number):
    """The same steps with other words and another look, so that no cache serves a whole suite."""
    head, rest = STORY.split("reply: >-\n")
    reply, tail = rest.split("  - wait", 1)
    words = reply.split()
    Random(number).shuffle(words)
    look = f"theme: {('dark', 'light')[number % 2]}\nlocale: {('en', 'en', 'zh')[number % 3]}\n"
    return f"{look}{head}reply: {' '.join(words)}\n  - wait{tail}"


def ours(folder):
    compileall.compile_dir(Path(anchorlab.__file__).parent, quiet=1)  # as installing a wheel does
    suite(folder / "warm", [STORY] * WARM_STORIES)
    cold = [timed_test(folder / "warm" / "story-000.yaml")[0] for _ in range(COLD_RUNS)]
    further = timed_test(folder / "warm")[1][1:]
    assert all(len(story["screenshots"]) == 12 for story in further)
    return {"cold_ms": round(median(cold)), "story_ms": round(median(story["wall_ms"] for story in further))}


def large_suite(folder):
    update_ms = suite(folder / "large", map(varied, range(SUITE_STORIES)))
    figures = {f"jobs_{jobs}_s": timed_test(folder / "large", "--jobs", jobs)[0] for jobs in (1, 2)}
    seconds = {name: round(ms / 1000, 1) for name, ms in ({"first_update_s": update_ms} | figures).items()}
    return {"scenarios": SUITE_STORIES, "pictures": 12 * SUITE_STORIES} | seconds


def playwright():
    shutil.copytree(PEER, INSTALLED, dirs_exist_ok=True)
    subprocess.run(["npm", "install"], cwd=INSTALLED, check=True, capture_output=True)
    printed = subprocess.check_output(["node", "bench.mjs"], cwd=INSTALLED, env=os.environ | {"PARALLEL": "1"})
    figures = json.loads(printed)
    modes = {
        mode: {"cold_ms": figures[mode]["cold_ms"], "story_ms": figures[mode]["warm_story_ms"]}
        for mode in ("expect", "raw")
    }
    return {"name": figures["peer"]} | modes


def main():
    with tempfile.TemporaryDirectory() as folder:
        own, peer = ours(Path(folder)), playwright()
        # Against the better of the peer's two ways: toHaveScreenshot, or a bare screenshot and a byte compare.
        ratio = {name[:-3]: round(min(peer["expect"][name], peer["raw"][name]) / own[name], 2) for name in own}
        print(json.dumps({"ours": own, "peer": peer, "ratio": ratio, "suite": large_suite(Path(folder))}))


if __name__ == "__main__":
    main()
