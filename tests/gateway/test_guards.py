import asyncio
import socket
import stat
import sys

import aiohttp
import pytest
from tests.gateway.test_wire_connections import attached
from tests.helpers.gateway import open_lab, run_async

from anchorlab.gateway import server, sockets
from anchorlab.gateway.client_registry import ClientRegistry
from anchorlab.gateway.errors import GatewayError
from anchorlab.protocol import limits
from anchorlab.sim.actions import Say
from anchorlab.workspace.files import open_workspace

KEY = "k" * 16


async def status(lab, url, **headers):
    async with lab.http.get(url, headers=headers) as response:
        return response.status


@run_async
async def test_every_page_file_and_socket_needs_the_token():
    async with open_lab() as lab:
        token = lab.url().query["token"]
        for path in ("/", "/c/mira/trip", "/v1/wire", "/v1/page", "/web/page.js", "/nothing"):
            url = lab.url(path)
            assert await status(lab, url.with_query(key=KEY)) == 401
            assert await status(lab, url.with_query(key=KEY, token="wrong-é")) == 403
        assert await status(lab, lab.url("/c/mira/trip")) == 200
        assert await status(lab, lab.url(f"/files/{token}/web/page.js").with_query(None)) == 200
        assert await status(lab, lab.url("/files/wrong/web/page.js").with_query(None)) == 403
        assert await status(lab, lab.url(f"/files/{token}/themes/dark.json")) == 404
        with pytest.raises(aiohttp.WSServerHandshakeError, match="401"):
            await lab.http.ws_connect(lab.url("/v1/wire").with_query(key=KEY))
        assert lab.tape.actions == []


@run_async
async def test_host_and_origin_are_checked():
    async with open_lab() as lab:
        port = lab.gateway.port
        assert await status(lab, lab.url(), Host=f"localhost:{port}") == 200
        for host in ("lab.example", f"127.0.0.1.lab.example:{port}", f"localhost:{port}@lab.example", ""):
            assert await status(lab, lab.url(), Host=host) == 403
        for origin in ("http://lab.example", "null", f"http://127.0.0.1:{port + 1}"):
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await lab.http.ws_connect(lab.url("/v1/wire", key=KEY), origin=origin)
        async with lab.http.ws_connect(lab.url("/v1/wire", key=KEY), origin=f"http://127.0.0.1:{port}") as allowed:
            assert (await allowed.receive_json())["type"] == "hello"


@run_async
async def test_a_bad_handshake_names_its_cause():
    async with open_lab() as lab:
        for url, reason in (
            (lab.url("/v2/wire"), "version"),
            (lab.url("/v1/wire", key="short"), "key"),
            (lab.url("/v1/wire", key=KEY, kind="realm"), "kind"),
        ):
            async with lab.http.get(url) as response:
                assert (await response.json())["refusal"]["reason"] == reason


@pytest.mark.skipif(sys.platform != "linux", reason="a second loopback address stands in for the network")
@run_async
async def test_it_listens_on_loopback_alone_until_it_is_shared():
    async with open_lab() as lab:

        def listening():
            return sorted(address for address, _port in lab.gateway._runner.addresses)

        assert listening() == ["127.0.0.1"]
        assert await status(lab, lab.url(), Host="127.0.0.2") == 403
        local, local_link = await lab.connect(), lab.url()
        await lab.gateway.share("127.0.0.2")
        assert (listening(), lab.url().host) == (["127.0.0.1", "127.0.0.2"], "127.0.0.2")
        guest, shared = await lab.connect(), lab.url()
        assert await status(lab, shared.update_query(token=local_link.query["token"])) == 403
        await lab.gateway.share("")
        assert (await guest.closed(), listening()) == (1001, ["127.0.0.1"])
        assert (await local.ask("list", "l"))["type"] == "directory"
        assert (lab.url(), await status(lab, shared.with_host("127.0.0.1"))) == (local_link, 403)
        await lab.gateway.share("127.0.0.2")
        assert (await status(lab, shared), await status(lab, lab.url())) == (403, 200)


@pytest.mark.skipif(sys.platform != "linux", reason="a second loopback address stands in for the network")
@run_async
async def test_the_shared_link_outlasts_a_restart(tmp_path):
    workspace, links = open_workspace(tmp_path / "lab.sqlite"), set()
    for _run in range(2):
        async with open_lab(workspace) as lab:
            await lab.gateway.share("127.0.0.2")
            links.add(lab.gateway.link)
    workspace.close()
    assert len(links) == 1


@run_async
async def test_a_browser_with_a_wrong_token_gets_a_page_in_words():
    async with open_lab() as lab, lab.http.get(lab.url(token="wrong"), headers={"Accept": "text/html"}) as response:
        assert (response.status, response.content_type) == (403, "text/html")
        assert "<h1>This link does not work</h1>" in await response.text()


@pytest.mark.parametrize("has_list_of_names", [True, False], ids=["format 2", "format 1"])
@run_async
async def test_no_name_is_given_twice_when_the_gateways_file_is_gone(tmp_path, has_list_of_names):
    workspace = open_workspace(tmp_path / "lab.sqlite")
    async with open_lab(workspace, speed=10) as lab:
        first = await lab.connect()
        await first.ask("open", "o", number=1)
    for file in tmp_path.glob("*.gateway*"):
        file.unlink()
    if not has_list_of_names:
        with workspace.transaction():
            workspace.write("DELETE FROM gateway_client", ())
    async with open_lab(workspace, speed=10) as lab:
        second = await lab.connect()
        await second.ask("attach", "a")
        await second.send("say", request_id="s", agent_id="mira", conversation_id="trip", number=1, text="Heard")
        assert (await second.next("turn.accepted"))["message"]["origin"] == "web-app2"
        assert (await lab.connect(key=first.key)).first["surface"] == ("web-app1" if has_list_of_names else "web-app3")
    workspace.close()


@run_async
async def test_a_revoked_link_lets_nobody_in():
    async with open_lab() as lab:
        old, client = lab.url(), await lab.connect()
        lab.gateway.revoke_link()
        await client.closed()
        assert client.seen[-1]["refusal"]["code"] == "permission_denied"
        assert (await status(lab, old), await status(lab, lab.url())) == (403, 200)


@run_async
async def test_bad_frames_get_typed_errors_and_disturb_nobody():
    async with open_lab(speed=10) as lab:
        rude, bystander = await attached(lab), await attached(lab)
        before = len(lab.tape.actions)
        for text, code in (
            ("{", "invalid_argument"),
            ('{"verb": "crash", "node": "runtime"}', "invalid_argument"),
            ('{"type": "cut", "link": "desktop"}', "invalid_argument"),
            (" " * (limits.FRAME_BYTES + 1), "resource_exhausted"),
        ):
            await rude.socket.send_str(text)
            assert (await rude.next("error"))["refusal"]["code"] == code
        assert len(lab.tape.actions) == before
        await rude.ask("say", "s", number=1, text="Hello", sender="desktop", surface="desktop", origin="desktop")
        assert (await bystander.next("turn.accepted"))["message"]["origin"] == rude.name
        await rude.socket.send_str(" " * (sockets.READ_BYTES + 1))
        assert (await rude.next("error"))["refusal"]["reason"] == "frame_too_large"
        assert await rude.closed() == 1009
        await bystander.next("turn.completed")


@run_async
async def test_a_client_that_stops_reading_is_dropped_at_a_bounded_buffer():
    async with open_lab(speed=20) as lab:
        stuck, reader = await attached(lab), await attached(lab)
        stuck.socket._conn.transport.pause_reading()
        remote = lab.world.remotes[stuck.name]
        transport, most = remote.outlet.socket._transport, 0
        for _turn in range(400):
            if remote.channel is None:
                break
            lab.act(Say("desktop", "語" * 60_000, reply="ok"))
            await reader.next("turn.completed")
            most = max(most, transport.get_write_buffer_size())
        assert remote.channel is None
        assert sockets.BACKLOG_BYTES / 2 < most < sockets.BACKLOG_BYTES + 200_000
        assert (await reader.ask("list", "l"))["conversations"][0]["attached"] == ["desktop", reader.name]


@run_async
async def test_connections_have_a_cap():
    async with open_lab() as lab:
        clients = [await lab.connect() for _ in range(server.CONNECTIONS)]
        assert {client.first["type"] for client in clients} == {"hello"}
        extra = await lab.connect()
        assert (extra.first["refusal"]["code"], await extra.closed()) == ("resource_exhausted", 1013)
        assert (await clients[0].ask("list", "l"))["type"] == "directory"
        await asyncio.gather(*(client.socket.close() for client in clients))
        await lab.until(lambda: not any(remote.channel for remote in lab.world.remotes.values()))
        assert (await lab.connect()).first["type"] == "hello"


@run_async
async def test_the_link_outlasts_a_restart_and_stays_out_of_the_workspace(tmp_path):
    links = []
    for _run in range(2):
        workspace = open_workspace(tmp_path / "lab.sqlite")
        async with open_lab(workspace) as lab:
            links.append(lab.gateway.link)
            assert (await lab.connect(key=KEY)).first["surface"] == "web-app1"
            assert lab.url().query["token"].encode() not in workspace.image()
            assert {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.glob("*.gateway*")} == {0o600}
        workspace.close()
    assert links[0] == links[1]
    workspace = open_workspace(tmp_path / "lab.sqlite")
    with socket.create_server(("127.0.0.1", port := lab.gateway.port)):
        async with open_lab(workspace) as lab:
            assert lab.gateway.port != port
    workspace.close()


def test_a_damaged_registry_is_named(tmp_path):
    (tmp_path / "lab.sqlite.gateway").write_text("not a database " * 20)
    with pytest.raises(GatewayError, match=r"lab\.sqlite\.gateway cannot be used"):
        ClientRegistry(tmp_path / "lab.sqlite")
