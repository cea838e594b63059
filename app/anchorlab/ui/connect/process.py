"""The window of a surface that runs in a process of its own."""

import asyncio
from pathlib import Path

from anchorlab.gateway.outpost import Outpost
from anchorlab.ui.stage import Stage
from anchorlab.ui.window import settle
from anchorlab.viewmodel.look import Look


async def run_surface(kind: str, link: str, folder: Path, look: Look) -> None:
    """Runs until its window is closed."""
    outpost = Outpost(kind, link, folder)
    try:
        session = await outpost.open()
        stage = Stage(session, look, continue_on=False)
        pacing = asyncio.create_task(session.pace())
        try:
            await outpost.quit.wait()
        finally:
            pacing.cancel()
            stage.close()
            settle()
    finally:
        await outpost.close()
