"""The window of a surface that runs in a process of its own."""

import asyncio
from pathlib import Path

from anchorlab.gateway.client.standalone_surface import StandaloneSurface
from anchorlab.ui.surfaces.window import settle
from anchorlab.ui.surfaces.windows import SurfaceWindows
from anchorlab.viewmodel.look import Look


async def run_surface(kind: str, link: str, folder: Path, look: Look) -> None:
    """Show one surface that is connected to a lab, until its window is closed."""
    standalone = StandaloneSurface(kind, link, folder)
    try:
        session = await standalone.open()
        surface_windows = SurfaceWindows(session, look, continue_on=False)
        pacing = asyncio.create_task(session.pace())
        try:
            await standalone.quit.wait()
        finally:
            pacing.cancel()
            surface_windows.close()
            settle()
    finally:
        await standalone.close()
