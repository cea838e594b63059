"""The lab's own page, answering from the stand-in model, under all the cases of `anchorlab check`."""

import asyncio
import shlex

import pytest
from tests.helpers.gateway import serving
from tests.helpers.own_app import ANCHORLAB, check, free_port


async def link_of(workspace):
    """It is the same at the next start."""
    async with serving(workspace) as server:
        return server.link


@pytest.mark.interop
def test_the_page_holds_every_case(tmp_path):
    workspace, port = tmp_path / "lab.sqlite", free_port()
    model = ("--model-url", f"http://127.0.0.1:{port}/v1", "--model", "stand-in")
    start = shlex.join([*ANCHORLAB, "serve", "--workspace", str(workspace), *model])
    checked = check(asyncio.run(link_of(workspace)), "--start", start, "--model-port", port)
    assert list(checked.verdicts.values()) == ["held"] * 15, (checked.error, checked.findings)
