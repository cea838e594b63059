"""A lab with no windows: a saved world, paced against the wall clock, behind the gateway."""

import logging
from collections.abc import Callable
from contextlib import AsyncExitStack
from pathlib import Path

from anchorlab.agents.model_settings import ModelSettings
from anchorlab.gateway.model_bridge import ModelBridge
from anchorlab.gateway.server import Gateway
from anchorlab.scenario.recent_runs.history import erase_deletions
from anchorlab.sim.session import Session
from anchorlab.sim.setup import Setup, wall_time_ms
from anchorlab.sim.world import World
from anchorlab.viewmodel.look import Look
from anchorlab.workspace.files import open_workspace

_log = logging.getLogger(__name__)


async def serve(
    path: Path,
    look: Look,
    port: int | None,
    shared_at: str,
    model: ModelSettings | None,
    announce: Callable[[str], None],
) -> None:
    """Open the workspace and serve it, until cancelled."""
    async with AsyncExitStack() as undo:
        workspace = open_workspace(path)
        undo.callback(workspace.close)
        session = Session(World(Setup(start_ms=wall_time_ms()), workspace), keeps_real_time=True)
        erase_deletions(session.world)
        session.paused = False
        _log_violations(session)
        model_bridge = ModelBridge(session)
        undo.push_async_callback(model_bridge.close)
        model_bridge.use(model)
        gateway = Gateway(session, look, workspace.path)
        undo.push_async_callback(gateway.stop)
        await gateway.start(port)
        await gateway.share(shared_at)
        announce(gateway.link)
        await session.pace()


def _log_violations(session: Session) -> None:
    logged = 0

    def log_new() -> None:
        nonlocal logged
        violations = session.world.monitor.violations
        for violation in violations[logged:]:
            _log.error("%s", violation)
        logged = len(violations)

    session.subscribe(log_new)
