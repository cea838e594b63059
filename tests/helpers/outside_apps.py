"""Real chat apps for `anchorlab check` to be tried on. Each is installed at its first use, under the user's cache."""

import os
import shlex
import shutil
import subprocess
import sys
import venv
import zlib
from pathlib import Path

from platformdirs import user_cache_path
from tests.helpers.own_app import check

SOURCES = Path(__file__).parents[1] / "interop" / "apps"
INSTALLED = user_cache_path("anchorlab") / "outside-apps"
APP_PORT = 9000
NO_TELEMETRY = {"GRADIO_ANALYTICS_ENABLED": "False", "HF_HUB_OFFLINE": "1", "DO_NOT_TRACK": "1"}

# Each app's folder in SOURCES, and the command that serves it from there.
APPS = {
    "gradio": ("gradio", ".venv/bin/python app.py {port}"),
    "chainlit": ("chainlit", ".venv/bin/python -m chainlit run app.py --headless --host 127.0.0.1 --port {port}"),
    "use-chat": ("react", "node server.mjs use-chat {port}"),
    "assistant-ui": ("react", "node server.mjs assistant-ui {port}"),
}


def install(source):
    """Copies a folder to the cache, installs what its requirements.txt or package.json names, and returns the copy."""
    folder = INSTALLED / source.name
    shutil.copytree(source, folder, dirs_exist_ok=True)
    wanted = next(path for path in (folder / "requirements.txt", folder / "package.json") if path.exists())
    stamp = folder / f"installed-{zlib.crc32(wanted.read_bytes()):08x}"
    if not stamp.exists():
        if wanted.suffix == ".txt":
            venv.create(folder / ".venv", with_pip=True)
            command = [folder / ".venv/bin/python", "-m", "pip", "install", "--quiet", "-r", wanted]
        else:
            command = ["npm", "install", "--silent", "--no-audit", "--no-fund", "--no-package-lock"]
        subprocess.run(command, cwd=folder, check=True, stdout=sys.stderr)
        stamp.touch()
    return folder


def start_command(name):
    """What to give `--start`."""
    source, command = APPS[name]
    settings = " ".join(f"{variable}={value}" for variable, value in NO_TELEMETRY.items())
    return f"cd {shlex.quote(str(install(SOURCES / source)))} && {settings} exec {command.format(port=APP_PORT)}"


def isolated():
    """The words that put a command in a network of its own with loopback alone, because some apps call home."""
    bring_up = "import fcntl, socket, struct; fcntl.ioctl(socket.socket(), 0x8914, struct.pack('16sH22x', b'lo', 0x41))"
    script = f'{shlex.join([sys.executable, "-c", bring_up])} && exec "$@"'  # SIOCSIFFLAGS, with UP and RUNNING
    return ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else []), "sh", "-c", script, "sh"]


def check_outside_app(name, *arguments):
    return check(f"127.0.0.1:{APP_PORT}", "--start", start_command(name), *arguments, before=isolated())
