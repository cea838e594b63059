"""Runs cases in worker processes, so that one that hangs or dies takes no other with it.

A worker lives for the whole suite and keeps its application and web engine warm.
"""

import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from threading import Thread
from typing import Any

from anchorlab.testing.case import abandoned, run_case
from anchorlab.testing.files import discard_partial_baselines
from anchorlab.testing.results import Case, Result, Settings
from anchorlab.ui.hermetic import pin_environment
from anchorlab.ui.qt_import import import_qt


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)


def _serve(pipe: Connection, settings: Settings, current_line: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    os.dup2(2, 1)  # standard output is the parent's too: with --json it holds one object
    Thread(target=_end_with_parent, daemon=True).start()
    pin_environment()
    if settings.windows:
        import_qt()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(run_case(pipe.recv(), settings, partial(setattr, current_line, "value")))
    os._exit(0)


class Worker:
    """One process, started when it is first given a case and again after it was lost."""

    def __init__(self, settings: Settings, *, may_fork: bool) -> None:
        self._settings = settings
        # A fork starts at once, but is safe only on Linux and from a process with no Qt and no threads.
        self._context: Any = multiprocessing.get_context("fork" if may_fork and sys.platform == "linux" else "spawn")
        self._current_line = self._context.RawValue("i", 0)
        self._process: multiprocessing.Process | None = None

    def begin(self, case: Case) -> None:
        if self._process is None or not self._process.is_alive():
            self.pipe, far_end = self._context.Pipe()
            arguments = (far_end, self._settings, self._current_line)
            self._process = self._context.Process(target=_serve, args=arguments, daemon=True)
            self._process.start()
            far_end.close()
        self._case, self._began_s, self._current_line.value = case, time.monotonic(), 0
        self.pipe.send(case)

    @property
    def time_left_s(self) -> float:
        return max(0.0, self._began_s + self._settings.timeout_s - time.monotonic())

    def finish(self) -> Result:
        """Waits for the case that was begun, up to its time limit."""
        try:
            if self.pipe.poll(self.time_left_s):
                result: Result = self.pipe.recv()
            else:
                result = self._abandon(f"still not finished after {self._settings.timeout_s:g} s; see --timeout")
        except (EOFError, ConnectionError):
            result = self._abandon("the process that was running this scenario died")
        if result.failure in ("window", "bug"):  # a hung renderer, say, must not be handed to the next case
            self.close()
        result.wall_s = time.monotonic() - self._began_s
        return result

    def close(self) -> None:
        """Kill the process. A worker keeps nothing worth a slow Chromium shutdown, and its renderers end with it."""
        if self._process is not None:
            self._process.kill()
            self._process.join()
            if self._settings.update and self._process.pid:
                discard_partial_baselines(self._case, self._process.pid)
            self._process = None
            self.pipe.close()

    def _abandon(self, cause: str) -> Result:
        self.close()
        return abandoned(self._case, self._current_line.value, cause, self._settings)


def run_cases(cases: Sequence[Case], settings: Settings, jobs: int) -> Iterator[Result]:
    """Yields each result as it arrives."""
    workers = [Worker(settings, may_fork="PySide6" not in sys.modules) for _ in range(min(jobs, len(cases)))]
    waiting, idle = iter(cases), list(workers)
    try:
        while True:
            while idle and (case := next(waiting, None)):
                idle.pop().begin(case)
            busy = [worker for worker in workers if worker not in idle]
            if not busy:
                return
            ready = wait([worker.pipe for worker in busy], min(worker.time_left_s for worker in busy))
            for worker in busy:
                if worker.pipe in ready or not worker.time_left_s:
                    yield worker.finish()
                    idle.append(worker)
    finally:
        for worker in workers:
            worker.close()
