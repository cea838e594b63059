"""Our side of bench.mjs: a whole lab with no windows, invariants and trace on, whose model is standard input."""

import asyncio
import json
import sys
import time
from importlib.metadata import version

from anchorlab.gateway.server import Gateway
from anchorlab.protocol.agent import Chunk
from anchorlab.sim.actions import Launch, ModelChunk, Say, Start, UseModel
from anchorlab.sim.session import Session
from anchorlab.sim.world import World
from anchorlab.viewmodel.look import Look


async def main():
    session = Session(world := World())
    for action in (UseModel("bench"), Launch("desktop"), Start("desktop", "chat"), Say("desktop", "Talk")):
        session.act(action)
    session.advance(1000)
    (turn_id,) = world.model_agent.waiting
    session.paused = False
    pacing = asyncio.create_task(session.pace())
    gateway = Gateway(session, Look())
    await gateway.start(0)
    token = gateway.link.rpartition("=")[2]
    print(json.dumps({"port": gateway.port, "token": token, "version": version("anchorlab")}), flush=True)
    while line := await asyncio.to_thread(sys.stdin.readline):
        job, start = json.loads(line), time.monotonic()
        for seq in range(job["events"]):
            await asyncio.sleep(start + seq / job["rate"] - time.monotonic() if job["rate"] else 0)
            session.act(ModelChunk(turn_id, Chunk(f"{time.monotonic_ns() // 1000} ")))
        assert not world.monitor.violations
        print(json.dumps({"cpu": time.process_time()}), flush=True)
    pacing.cancel()


asyncio.run(main())
