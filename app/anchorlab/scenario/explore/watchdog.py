"""Ending a run that spins for ever, so that a hang is a finding like any other."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn


class Hang(Exception):
    pass


@contextmanager
def watchdog(limit_s: float) -> Iterator[None]:
    """Raise `Hang` inside the block once it has used that much processor time. It needs Unix and the main thread."""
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
