"""A report as CI hands it over: zipped, downloaded under the artifact's name, and opened in a browser."""

import shlex
import shutil

import pytest
from tests.helpers.chromium import chromium
from tests.helpers.gateway import run_async
from tests.helpers.scenarios import anchorlab
from tests.helpers.screenshot_command import SMALL, write

pytestmark = pytest.mark.interop


@run_async
async def test_a_downloaded_report_filters_zooms_and_its_commands_work(tmp_path):
    write(tmp_path, offline=f"theme: light\n{SMALL}", online=SMALL)
    anchorlab("test", ".", "--update", cwd=tmp_path)
    write(tmp_path, offline=f"theme: light\n{SMALL.replace('six', 'ten')}")
    assert anchorlab("test", ".", "--report", "report", cwd=tmp_path).returncode == 1
    downloaded = tmp_path / "My downloads" / "report-1"
    shutil.unpack_archive(shutil.make_archive(tmp_path / "artifact", "zip", tmp_path / "report"), downloaded)
    shutil.rmtree(tmp_path / "report")
    async with chromium(tmp_path / "profile") as open_tab:
        page = await open_tab((downloaded / "index.html").as_uri())
        await page.js("document.querySelector('[type=search]').focus()")
        await page.command("Input.insertText", text="offline light")
        assert await page.js("[...document.querySelectorAll('.scenario')].map(card => card.hidden)") == [False, True]
        await page.js("document.querySelector('.actual').click()")
        await page.until("document.querySelector('output').textContent === '200%'")
        await page.js("document.querySelector('[aria-label=\"Zoom in\"]').click()")
        assert await page.js("(image => image.width / image.naturalWidth)(document.querySelector('.pane img'))") == 4
        rows = "[...document.querySelectorAll('.command')].map(row => [...row.children].map(each => each.textContent))"
        commands = {label: shlex.split(text)[1:] for label, text, _copy in reversed(await page.js(rows))}
    assert anchorlab(*commands["Accept"], cwd=tmp_path).stdout.endswith("1 accepted\n")
    assert anchorlab(*commands["Replay"], cwd=tmp_path).returncode == 0
    assert "Everything passed" in (downloaded / "index.html").read_text("utf-8")
