"""The lab's own page, answering from the stand-in model, under all the cases of `anchorlab check`."""

import asyncio
import json
import shlex
import socket
import sys

import pytest
from tests.helpers.gateway import running, serving


@pytest.mark.interop
@pytest.mark.timeout(600)
def test_the_page_holds_every_case(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    workspace = tmp_path / "lab.sqlite"
    model = ("--model-url", f"http://127.0.0.1:{port}/v1", "--model", "stand-in")
    start = shlex.join([sys.executable, "-m", "anchorlab", "serve", "--workspace", str(workspace), *model])

    async def check():
        async with serving(workspace) as first:  # the link stays the same at the next start
            link = first.link
        options = ("--start", start, "--model-port", port, "--local-only", "--json")
        async with running("-m", "anchorlab", "check", link, *options) as process:
            return json.loads((await process.communicate())[0])

    result = asyncio.run(check())
    assert [(case["id"], case["finding"]) for case in result["cases"] if case["verdict"] != "held"] == []
    assert (len(result["cases"]), result["error"]) == (15, None)
