"""A live world behind a gateway on loopback, and clients of it."""

import asyncio
import functools
import json
import os
import pickle
import secrets
import sys
from contextlib import asynccontextmanager

import aiohttp
from yarl import URL

from anchorlab.gateway.client.standalone_surface import StandaloneSurface
from anchorlab.gateway.model_bridge import ModelBridge
from anchorlab.gateway.server import Gateway
from anchorlab.protocol.observer import Observer
from anchorlab.sim.actions import Timed
from anchorlab.sim.session import Session
from anchorlab.sim.world import World
from anchorlab.viewmodel.look import Look

PATIENCE_S = 30


def run_async(test):
    @functools.wraps(test)
    def run(*arguments, **named):
        asyncio.run(asyncio.wait_for(test(*arguments, **named), 4 * PATIENCE_S))

    return run


async def until(session, holds):
    changed = asyncio.Event()
    unsubscribe = session.subscribe(changed.set)
    try:
        async with asyncio.timeout(PATIENCE_S):
            while not holds():
                changed.clear()
                await changed.wait()
    finally:
        unsubscribe()


class Tape(Observer):
    def __init__(self, world):
        self.world, self.start, self.actions = world, pickle.dumps(world), []
        world.hooks.add(self)

    def acted(self, action):
        self.actions.append(Timed(self.world.clock.now_ms, self.world.clock.ticks, action))

    def replayed(self):
        copy = pickle.loads(self.start)
        for timed in self.actions:
            copy.replay(timed)
        copy.clock.run_to(self.world.clock.now_ms, self.world.clock.ticks)
        return copy


class Client:
    def __init__(self, socket, key):
        self.socket, self.key, self.seen = socket, key, []

    async def send(self, type, **fields):
        await self.socket.send_json({"type": type, **fields})

    async def ask(self, type, request_id, conversation_id="trip", **fields):
        await self.send(type, request_id=request_id, agent_id="mira", conversation_id=conversation_id, **fields)
        return await self.next(lambda frame: frame.get("request_id") == request_id)

    async def next(self, wanted=lambda frame: True):
        """The next frame of that type, or for which the function holds."""
        deadline = asyncio.get_running_loop().time() + PATIENCE_S
        while True:
            async with asyncio.timeout_at(deadline):
                message = await self.socket.receive()
            assert message.type is aiohttp.WSMsgType.TEXT, message
            self.seen.append(frame := json.loads(message.data))
            if frame.get("type", "").endswith(wanted) if isinstance(wanted, str) else wanted(frame):
                return frame

    async def closed(self):
        """The close code, once all before it has been read."""
        while (message := await self.socket.receive(PATIENCE_S)).type is aiohttp.WSMsgType.TEXT:
            self.seen.append(json.loads(message.data))
        return message.data


class ServedLab:
    def __init__(self, world, http):
        self.world, self.session, self.http = world, Session(world), http
        self.tape = Tape(world)
        self.model_bridge = ModelBridge(self.session)
        self.gateway = Gateway(self.session, Look(), world.workspace.path)
        self.act = self.session.act

    def url(self, path="/", **query):
        return URL(self.gateway.link).with_path(path, keep_query=True).update_query(query)

    async def connect(self, path="/v1/wire", key=None, **query):
        key = key or secrets.token_hex(16)
        client = Client(await self.http.ws_connect(self.url(path, key=key, **query), max_msg_size=0), key)
        client.first = await client.next()
        return client

    async def until(self, holds):
        await until(self.session, holds)

    def thread(self, surface="desktop"):
        return self.world.surfaces[surface].client.thread

    def texts(self, surface="desktop"):
        thread = self.thread(surface)
        return [message.text for message in thread.messages] if thread else []


@asynccontextmanager
async def open_lab(workspace=None, setup=None, speed=1.0):
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
        lab = ServedLab(World(setup, workspace), http)
        lab.session.speed, lab.session.paused = speed, False
        pacing = asyncio.create_task(lab.session.pace())
        try:
            await lab.gateway.start()
            yield lab
        finally:
            await lab.gateway.stop()
            await lab.model_bridge.close()
            pacing.cancel()
            await asyncio.wait([pacing])
            assert pacing.cancelled(), pacing.exception()
    assert lab.world.monitor.violations == []


@asynccontextmanager
async def running(*arguments, **environment):
    """A Python process of ours, which is killed at the end if it still runs."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, *map(str, arguments), stdin=pipe, stdout=pipe, stderr=pipe, env=os.environ | environment
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()


@asynccontextmanager
async def serving(workspace, *options, **environment):
    async with running("-m", "anchorlab", "serve", "--workspace", workspace, *options, **environment) as process:
        process.link = (await process.stdout.readline()).decode().strip()
        assert process.link, await process.stderr.read()
        yield process


@asynccontextmanager
async def standalone(link, folder):
    made = StandaloneSurface("avatar", link, folder)
    session = await made.open()
    made.client = lambda: session.world.surfaces[made.name].client
    pacing = asyncio.create_task(session.pace())
    try:
        yield made
    finally:
        pacing.cancel()
        await made.close()
