"""One anchor's events to 200 wire clients, beside python-socketio, Durable Streams and bare aiohttp.

The same Node clients read from every server, on loopback. Deliveries are per second of the server's CPU.
"""

import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

PEER = Path(__file__).parent / "peers" / "fan-out"
INSTALLED = Path(__file__).parents[2] / ".cache" / "peers" / "fan-out"
PEER_PYTHON = INSTALLED / ".venv" / "bin" / "python"
RATES = ("paced_delivered_per_cpu_s", "flat_out_delivered_per_cpu_s")


def install():
    shutil.copytree(PEER, INSTALLED, dirs_exist_ok=True)
    if not PEER_PYTHON.exists():
        venv.create(INSTALLED / ".venv", with_pip=True)
    for command in ([PEER_PYTHON, "-m", "pip", "install", "-qr", "requirements.txt"], ["npm", "install", "--silent"]):
        subprocess.run(command, cwd=INSTALLED, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)


def measure(server, python):
    command, settings = ["node", "bench.mjs", server], os.environ | {"PYTHON": str(python)}
    return json.loads(subprocess.check_output(command, cwd=INSTALLED, env=settings))


def main():
    install()
    ours = measure("anchorlab", sys.executable)
    peers = [measure(server, PEER_PYTHON) for server in ("socketio", "durable", "aiohttp")]
    ratio = {
        peer["peer"]: {rate: round(ours["clients_200"][rate] / peer["clients_200"][rate], 2) for rate in RATES}
        for peer in peers
    }
    print(json.dumps({"ours": ours, "peers": peers, "ratio": ratio}))


if __name__ == "__main__":
    main()
