"""How many of a random sample of one-line bugs in runtime/, realm/ and surface/ the explorer finds.

    ./run bench mutants [--sample SEED] [--mutants 200] [--seeds 2000]

A mutant counts if it changes behaviour: the explorer finds it, or it alters the trace hash of a scenario or of one of
the first `--compared` schedules, or it fails the core's tests. Each runs in a fork that imports the mutated module.
One that is `broken` keeps a world from being made at all, and is left out of the score.
"""

import argparse
import json
import multiprocessing
import os
import resource
import sys
import time
from collections import Counter
from importlib import import_module
from pathlib import Path
from random import Random

import pytest
from tests.benchmarks.mutations import install, mutations_of

ROOT = Path(__file__).parents[2].resolve()
PACKAGES = ("runtime", "realm", "surface")
SCENARIOS = [path for path in (ROOT / "tests" / "scenarios").glob("*/*.yaml") if path.parent.name != "bench"]
TESTS = (
    "tests/runtime",
    "tests/surface",
    "tests/agents",
    "tests/sim/test_unloading.py",
    "tests/workspace/test_files.py",
)
SHARED_BY_FORKS = ("hypothesis", "msgspec", "peewee", "PIL.Image", "PIL.PngImagePlugin", "yaml")
CPU_S_EACH = 240
MEMORY_BYTES = 2**31


def schedules(count):
    """For each seed, its trace hash, or None if the explorer would report it."""
    from anchorlab.scenario.explore.explorer import try_seeds

    for schedule, passed in try_seeds(range(count)):
        yield schedule.world.trace.sha256 if passed else None


def scenarios():
    from anchorlab.scenario.runner import run_scenario
    from anchorlab.scenario.yaml_io.reader import read_scenario

    outcomes = (run_scenario(read_scenario(path)) for path in SCENARIOS)
    return [(outcome.passed, outcome.trace_sha256) for outcome in outcomes]


def tests_pass():
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return (
        pytest.main(["-x", "-p", "no:cacheprovider", "-p", "no:pytest-qt", "-p", "no:xdist", "-W", "default", *TESTS])
        == 0
    )


def unmutated(options):
    hashes = list(schedules(options.seeds))  # or a mutant could be credited with a failure that it did not cause
    assert None not in hashes, f"seed {hashes.index(None)} fails with no mutation"
    return hashes[: options.compared], scenarios(), tests_pass()


def trial(mutation, options, hashes, outcomes):
    """The verdict, and its evidence."""
    install(mutation)
    evidence = ""
    try:
        for seed, digest in enumerate(schedules(options.seeds)):
            if digest is None:
                return "found", seed
            if not evidence and seed < len(hashes) and digest != hashes[seed]:
                evidence = f"the trace of seed {seed}"
            if not evidence and seed == len(hashes) - 1:
                evidence = "a scenario" if scenarios() != outcomes else "" if tests_pass() else "a test"
                if not evidence:
                    return "unchanged", ""
    except Exception as error:  # `anchorlab explore` would not even start
        return "broken", repr(error)
    return "missed", evidence


def in_a_fork(work, *arguments):
    def run():
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_S_EACH, CPU_S_EACH))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        sender.send(work(*arguments))

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        return "missed", "it ran out of time"
    finally:
        process.join()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=0, help="picks the mutants")
    parser.add_argument("--mutants", type=int, default=200)
    parser.add_argument("--seeds", type=int, default=2_000, help="schedules within which a mutant must be found")
    parser.add_argument("--compared", type=int, default=300, help="schedules whose trace hashes are compared")
    parser.add_argument(
        "--only", nargs="+", default=[""], metavar="TEXT", help="keep the mutants that print one of these"
    )
    options, began = parser.parse_args(), time.monotonic()
    os.chdir(ROOT)
    for library in SHARED_BY_FORKS:
        import_module(library)
    files = sorted(path for package in PACKAGES for path in (ROOT / "app" / "anchorlab" / package).rglob("*.py"))
    every = [mutation for path in files for mutation in mutations_of(path)]
    chosen = [mutation for mutation in every if any(text in str(mutation) for text in options.only)]
    hashes, outcomes, passed = in_a_fork(unmutated, options)
    assert passed, "the tests fail with no mutation"
    verdicts, found_at = Counter(), []
    for mutation in Random(options.sample).sample(chosen, min(options.mutants, len(chosen))):
        verdict, evidence = in_a_fork(trial, mutation, options, hashes, outcomes)
        verdicts[verdict] += 1
        found_at += [evidence] if verdict == "found" else []
        print(f"{verdict:9} {mutation}  [{evidence}]", file=sys.stderr, flush=True)
    found_at.sort()
    figures = {"sample": options.sample, "possible": len(every), **verdicts}
    figures["score"] = round(verdicts["found"] / max(1, verdicts["found"] + verdicts["missed"]), 3)
    figures["median_seed"], figures["last_seed"] = (found_at[len(found_at) // 2], found_at[-1]) if found_at else (0, 0)
    print(json.dumps(figures | {"s": round(time.monotonic() - began)}))


if __name__ == "__main__":
    main()
