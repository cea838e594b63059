"""The app's server, when the lab starts it. Nothing that it spawns outlives the lab."""

import asyncio
import os
import secrets
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

_MARK = "ANCHORLAB_APP_RUN"  # in the environment, it finds children that have left the process group
_OUTPUT_BYTES, _OUTPUT_LINES = 4_000, 12
_ORDERLY_END_S = 3.0
_OTHER_KEYS = ("OPENAI_API_KEYS", "OPENAI_API_BASE_URLS", "ANTHROPIC_AUTH_TOKEN")
# The lab keeps the other end of standard input. If it dies in any way, the read ends and the group is killed.
_GUARDED = 'exec 3<&0 </dev/null; (trap "" TERM; read -r _ <&3; kill -KILL 0) & exec 3<&-; exec sh -c "$0"'


class AppProcess:
    def __init__(self, command: str, folder: Path, settings: dict[str, str]) -> None:
        self._mark = secrets.token_hex(8)
        dropped = _OTHER_KEYS if settings else ()
        environment = {name: value for name, value in os.environ.items() if name not in dropped}
        direct = ",".join(filter(None, (os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1")))
        environment |= settings | {_MARK: self._mark, "NO_PROXY": direct, "no_proxy": direct, "BROWSER": "true"}
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the process
        self._process = subprocess.Popen(
            ["sh", "-c", _GUARDED, command] if os.name == "posix" else command,
            shell=os.name != "posix",
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=self._output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    @property
    def exit_status(self) -> int | None:
        return self._process.poll()

    @property
    def last_output(self) -> str:
        self._output.seek(max(0, os.fstat(self._output.fileno()).st_size - _OUTPUT_BYTES))
        return "\n".join(self._output.read().decode(errors="replace").strip().splitlines()[-_OUTPUT_LINES:])

    def kill(self) -> None:
        """End the server at once, as a crash would."""
        self._signal(getattr(signal, "SIGKILL", signal.SIGTERM))
        self._process.wait()
        assert self._process.stdin is not None
        self._process.stdin.close()
        self._output.close()

    async def stop(self) -> None:
        """Gives the app a moment to close its files, or its containers."""
        try:
            members = [member for member in self._signal(signal.SIGTERM) if not _is_guard(member)]
            with suppress(TimeoutError):
                async with asyncio.timeout(_ORDERLY_END_S):
                    while any(map(_is_alive, members)):
                        await asyncio.sleep(0.02)
        finally:
            self.kill()

    def _signal(self, number: int) -> list[psutil.Process]:
        members = [each for each in psutil.process_iter() if self._is_member(each)]
        for member in members:
            with suppress(psutil.Error):
                member.send_signal(number)
        return members

    def _is_member(self, process: psutil.Process) -> bool:
        with suppress(psutil.Error, OSError):
            is_in_group = os.name == "posix" and os.getpgid(process.pid) == self._process.pid
            return is_in_group or process.environ().get(_MARK) == self._mark
        return False


def _is_guard(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return _GUARDED in process.cmdline()
    return False


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
