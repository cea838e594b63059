"""Ending a run that spins for ever, so that a hang is a finding like any other."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

LIMIT_S = 5  # of processor time, so a busy machine does not matter; a schedule takes a few hundredths


class Hang(Exception):
    pass


@contextmanager
def watchdog(limit_s: float = LIMIT_S) -> Iterator[None]:
    """Raise `Hang` inside the block once it has used that much time. This works on Unix, in the main thread."""
    if not limit_s or not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def interrupt(*_: object) -> NoReturn:
        raise Hang(f"the run was still going after {limit_s:g} s of processor time")

    before = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, limit_s)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
