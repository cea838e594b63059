"""What `serve` and `surface` share: plain errors, and a clean end on Ctrl+C."""

import signal
import sys
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager, suppress

from anchorlab.cli.exits import refuse


@contextmanager
def failing_plainly() -> Iterator[None]:
    from anchorlab.gateway.errors import GatewayError
    from anchorlab.workspace.database import StorageError
    from anchorlab.workspace.files import WorkspaceError

    try:
        yield
    except (GatewayError, WorkspaceError, StorageError) as error:
        refuse(error)


async def until_signalled(work: Awaitable[None]) -> None:
    import asyncio

    task = asyncio.ensure_future(work)
    if sys.platform != "win32":  # there, asyncio itself turns Ctrl+C into a cancellation
        hang_up = [signal.SIGHUP] if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN else []  # as under nohup
        for number in (signal.SIGINT, signal.SIGTERM, *hang_up):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    with suppress(asyncio.CancelledError):
        await task
