"""The relay between a real HTTP client and a real server."""

import asyncio
import socket
import ssl
import subprocess
import time
from contextlib import asynccontextmanager

import aiohttp
import pytest
from aiohttp import web
from tests.helpers.gateway import run_async

from anchorlab.own_app.network.link import Link, SentMessage
from anchorlab.own_app.network.relay import Relay


class Network:
    def __init__(self):
        self.heard, self.requests = asyncio.Queue(), []
        self.link = Link(self.requests.append)

    async def handle(self, request):
        if request.path == "/socket":
            socket = web.WebSocketResponse()
            await socket.prepare(request)
            async for message in socket:
                self.heard.put_nowait(message.data)
                await socket.send_str(message.data)
            return socket
        if request.path == "/closing":
            request.transport.close()
            return web.Response()
        if request.path == "/stream":
            stream = web.StreamResponse()
            await stream.prepare(request)
            await stream.write(b"begun")
            self.heard.put_nowait("begun")
            await asyncio.Event().wait()
        self.heard.put_nowait(body := await request.text())
        return web.json_response({"host": request.host, "headers": list(request.headers), "body": body})

    def proxy(self, link=None):
        link = link or self.link
        return f"http://{link.user}:{link.password}@127.0.0.1:{self.port}"

    async def post(self, body="", link=None, url=None):
        async with self.http.post(url or f"{self.url}/a?key=secret", data=body, proxy=self.proxy(link)) as response:
            return await response.json()

    def socket(self):
        return self.http.ws_connect(f"{self.secure_url}/socket", proxy=self.proxy(), ssl=False)


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "localhost.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    subprocess.run([*command.split(), "-keyout", path, "-out", path], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


@asynccontextmanager
async def network(certificate=None):
    net = Network()
    runner = web.ServerRunner(web.Server(net.handle), shutdown_timeout=0.01)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=certificate).start()
    net.url, net.secure_url = (
        f"{s}://127.0.0.1:{a[1]}" for s, a in zip(("http", "https"), runner.addresses, strict=True)
    )
    net.relay = Relay(local_only=True)
    net.relay.add(net.link)
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        net.port = bound.getsockname()[1]
        await net.relay.start(bound)
        try:
            async with aiohttp.ClientSession() as net.http:
                yield net
        finally:
            net.relay.close()
            await runner.cleanup()


@run_async
async def test_requests_keep_their_origin_and_their_connection():
    async with network() as net:
        body = "x" * 900_000
        answer = await net.post(body)
        assert (f"http://{answer['host']}", answer["body"]) == (net.url, body)
        assert "Proxy-Authorization" not in answer["headers"]
        (connection,) = net.link.connections
        await net.post()
        assert net.link.connections == {connection}
        assert {(each.method, each.target, each.status) for each in net.requests} == {("POST", "/a", 200)}


@run_async
async def test_other_programs_and_other_hosts_are_refused():
    async with network() as net:
        async with net.http.get(net.url, proxy=net.proxy(Link())) as response:
            assert response.status == 407
        with pytest.raises(aiohttp.ClientError):
            await net.post(url="http://elsewhere.invalid/")
        assert net.requests[-1].outcome == "refused"
        assert net.heard.empty()


@run_async
async def test_a_cut_closes_and_refuses_one_link_alone(certificate):
    async with network(certificate) as net, net.socket() as socket:
        net.relay.add(other := Link())
        net.link.cut()
        assert (await socket.receive()).type in (aiohttp.WSMsgType.CLOSED, aiohttp.WSMsgType.ERROR)
        with pytest.raises(aiohttp.ClientError):
            await net.post()
        assert await net.post(link=other)
        net.link.heal()
        assert await net.post()


@run_async
async def test_a_stall_silences_open_connections_and_new_ones_work(certificate):
    async with network(certificate) as net, net.socket() as socket:
        net.link.stall()
        await socket.send_str("swallowed")
        await net.post("new")
        assert (net.heard.get_nowait(), net.heard.empty()) == ("new", True)
        assert net.link.swallowed_bytes
        assert not socket.closed
        net.link.heal()


@run_async
async def test_held_bytes_arrive_in_order_after_healing(certificate):
    async with network(certificate) as net, net.socket() as socket:
        net.link.hold(frozenset({"down"}))
        for text in "ab":
            await socket.send_str(text)
            await net.heard.get()
        with pytest.raises(TimeoutError):
            await socket.receive(0.1)
        net.link.heal()
        assert [await socket.receive_str(), await socket.receive_str()] == ["a", "b"]


@pytest.mark.parametrize("fault", [lambda link: link.delay(0.15), lambda link: link.throttle(20_000)])
@run_async
async def test_a_slow_link_takes_its_time(fault):
    async with network() as net:
        fault(net.link)
        began_s = time.monotonic()
        assert (await net.post("x" * 3000))["body"] == "x" * 3000
        assert time.monotonic() - began_s >= 0.3


@run_async
async def test_a_flapping_link_goes_down_and_comes_back(certificate):
    async with network(certificate) as net:
        net.link.flap(0.05, 0.3)
        lives = 0
        while lives < 2:
            try:
                async with net.socket() as socket:
                    await socket.receive()
                    lives += 1
            except aiohttp.ClientError:
                await asyncio.sleep(0)
        assert any(request.outcome == "refused" for request in net.requests)


@run_async
async def test_only_the_answer_to_the_message_is_lost_and_only_once():
    async with network() as net:
        net.link.message = SentMessage("about 琥珀", is_to_lose=True, preparations={"POST /drafts/*"})
        assert await net.post("something else")
        assert await net.post("about 琥珀", url=f"{net.url}/drafts/7")
        with pytest.raises(aiohttp.ClientError):
            await net.post('{"text": "about \\u7425\\u73c0"}')
        assert (net.heard.qsize(), net.requests[-1].outcome) == (3, "lost")
        assert await net.post("about 琥珀")


@run_async
async def test_a_connection_that_the_server_was_closing_is_no_lost_answer():
    async with network() as net:
        net.link.message = SentMessage("amber", is_to_lose=True)
        for url, outcome in ((f"{net.url}/closing", "broken"), (f"{net.url}/a", "lost")):
            with pytest.raises(aiohttp.ClientError):
                await net.post("amber", url=url)
            assert net.requests[-1].outcome == outcome


@run_async
async def test_an_open_answer_is_lost_only_once_the_model_has_been_asked():
    async with network() as net:
        loss = net.link.message = SentMessage("amber", is_to_lose=True)
        posting = asyncio.create_task(net.post("amber", url=f"{net.url}/stream"))
        await net.heard.get()
        await net.post("a round trip, so that the relay has had the start of the answer")
        assert not posting.done()
        loss.taken.set()
        with pytest.raises(aiohttp.ClientError):
            await posting


@run_async
async def test_an_answer_is_lost_in_a_tunnel_once_the_server_has_acted(certificate):
    async with network(certificate) as net, net.socket() as socket:
        loss = net.link.message = SentMessage("amber", is_to_lose=True)
        await socket.send_str("amber")
        await net.heard.get()
        loss.taken.set()
        assert (await socket.receive()).type is not aiohttp.WSMsgType.TEXT
        assert net.requests[-1].outcome == "lost"
