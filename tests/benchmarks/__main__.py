"""`./run bench [AREA...] [--OPTION...]`: runs each benchmark beside its peers, and prints one JSON line for each."""

import subprocess
import sys
from itertools import takewhile
from pathlib import Path

AREAS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
chosen = list(takewhile(lambda word: not word.startswith("-"), sys.argv[1:]))
options = sys.argv[1 + len(chosen) :]

if unknown := set(chosen).difference(AREAS):
    sys.exit(f"There is no benchmark {min(unknown)}. There are: {', '.join(AREAS)}.")
failed = False
for area in chosen or AREAS:
    print(f"# {area}", file=sys.stderr)
    failed |= subprocess.call([sys.executable, "-m", f"tests.benchmarks.bench_{area}", *options]) != 0
sys.exit(failed)
