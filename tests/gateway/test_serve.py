import signal
import socket

import pytest
from tests.gateway.test_wire_connections import DOCS
from tests.helpers.gateway import run_async, running, serving
from tests.helpers.model_server import FINISH, stand_in

KEY = "sk-test-0123456789abcdef"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
@run_async
async def test_serve_prints_its_link_answers_with_a_model_and_ends_cleanly(tmp_path, ending):
    async with stand_in(["From the ", "model.", FINISH]) as model:
        options = ("--model-url", model.url, "--model", "tiny", "--model-key-env", "MY_KEY")
        async with serving(tmp_path / "lab.sqlite", *options, MY_KEY=KEY) as lab:
            assert lab.link.startswith("http://127.0.0.1:")
            async with running(DOCS / "examples/wire_client.py", lab.link, "Hello") as client:
                assert await client.stdout.read() == b"From the model.\n"
            lab.send_signal(ending)
            assert (await lab.communicate(), lab.returncode) == ((b"", b"Serving. Ctrl+C stops it.\n"), 0)
    assert model.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.iterdir())


@run_async
async def test_what_stops_it_from_starting_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        async with serving(tmp_path / "open.sqlite"):
            for options, cause in (
                (("--port", taken.getsockname()[1]), "Address already in use"),
                (("--workspace", tmp_path / "open.sqlite"), "is open in another Anchor Lab"),
                (("--model", "tiny"), "needs both --model-url and --model"),
                (("--address", "127.0.0.2"), "needs --share"),
                (("--share", "--address", "nowhere"), "IPv4 addresses"),
            ):
                async with running("-m", "anchorlab", "serve", "--workspace", tmp_path / "a.sqlite", *options) as lab:
                    _printed, complaint = await lab.communicate()
                    assert (lab.returncode, cause in complaint.decode()) == (2, True), complaint
                    assert b"Traceback" not in complaint
