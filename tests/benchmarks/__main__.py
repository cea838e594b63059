"""`./run bench [AREA...]`: runs each benchmark beside its peers, and prints one JSON line for each."""

import subprocess
import sys
from pathlib import Path

AREAS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))

if unknown := set(sys.argv[1:]).difference(AREAS):
    sys.exit(f"There is no benchmark {min(unknown)}. There are: {', '.join(AREAS)}.")
failed = False
for area in sys.argv[1:] or AREAS:
    print(f"# {area}", file=sys.stderr)
    failed |= subprocess.call([sys.executable, "-m", f"tests.benchmarks.bench_{area}"]) != 0
sys.exit(failed)
