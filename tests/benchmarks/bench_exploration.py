"""Finding and shrinking each flaw, against Hypothesis driving the same world with the same moves and invariants.

python -m tests.benchmarks.bench_exploration [FIRST_SEED] [FLAW...]
"""

import json
import sys
import time
from statistics import geometric_mean, median

import hypothesis
from tests.benchmarks.peers.exploration import machine

from anchorlab.scenario.explore.explorer import explore
from anchorlab.scenario.explore.shrinker import shrink
from anchorlab.sim.flaws import FLAWS

EXAMPLES = 2_000  # at most, for each side


def find_and_shrink(flaw, start, examples):
    *_, batch = explore(range(start, start + examples), (flaw,))
    return len(shrink(batch.finding.scenario).steps) if batch.finding else None


def timed(search, flaw, start):
    began = time.process_time()
    steps = search(flaw, start, EXAMPLES)
    return {"s": round(time.process_time() - began, 2), "steps": steps}


def main(start="31000", *flaws):
    rows = {}
    for flaw in flaws or FLAWS:
        ours, peer = timed(find_and_shrink, flaw, int(start)), timed(machine.find_and_shrink, flaw, int(start))
        rows[flaw] = {"ours": ours, "peer": peer, "ratio": round(peer["s"] / ours["s"], 1)}
        print(flaw, rows[flaw], file=sys.stderr, flush=True)
    totals = {
        side: {
            "s": round(sum(row[side]["s"] for row in rows.values()), 1),
            "found": len(steps := [row[side]["steps"] for row in rows.values() if row[side]["steps"]]),
            "median_steps": median(steps),
        }
        for side in ("ours", "peer")
    }
    ratios = [row["ratio"] for row in rows.values()]
    ratio = {"geometric_mean": round(geometric_mean(ratios), 1), "least": min(ratios)}
    print(json.dumps({"against": f"hypothesis {hypothesis.__version__}", **totals, "ratio": ratio, "flaws": rows}))


if __name__ == "__main__":
    main(*sys.argv[1:])
