"""A scenario that hangs, or whose process or renderer dies, takes no other with it."""

import json
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from PySide6.QtGui import QImage
from tests.helpers.screenshot_command import COMMAND, STORY, run_json, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it looks for Linux's process names")

WEB = "steps:\n  - launch: web\n  - wait: settled\n  - expect: {surface: web, connection: live}\n"
ENDLESS = f"{WEB}  - repeat: {{times: 900000, steps: [expect: {{surface: web, connection: live}}]}}\n"


def start(folder, *arguments):
    """Returns once the first scenario is over, and the second is under way."""
    command = [*COMMAND, "test", "--json", ".", *arguments]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    next(line for line in process.stderr if line.startswith("pass"))
    return process


def test_a_hung_scenario_fails_at_its_line_within_the_limit(tmp_path):
    write(tmp_path, a="steps:\n  - launch: web\n  - repeat: {times: 9000, steps: [wait: 1000h]}\n", b=WEB)
    status, printed = run_json(tmp_path, "--no-gui", "--timeout", "2", ".")
    hung, following = printed["scenarios"]
    assert status == 1 and following["passed"]
    assert hung["message"].startswith("a.yaml:3: still not finished after 2 s")


@pytest.mark.parametrize(("victim", "cause"), [("renderer", "renderer"), ("worker", "process that was running")])
def test_a_death_fails_one_scenario(tmp_path, victim, cause):
    write(tmp_path, a=WEB, b=ENDLESS, c=WEB)
    with start(tmp_path) as process:
        family = psutil.Process(process.pid).children(recursive=True)
        renderers = [each for each in family if each.parent().name() == each.name() == "QtWebEngineProcess"]
        for each in renderers if victim == "renderer" else family[:1]:
            each.kill()
        first, killed, last = json.loads(process.communicate()[0])["scenarios"]
    assert first["passed"] and last["passed"]
    assert process.returncode == 1 and cause in killed["message"]


def test_an_interrupted_update_leaves_whole_images_and_no_process(tmp_path):
    write(tmp_path, **{f"story{number}": STORY for number in range(30)})
    with start(tmp_path, "--update") as process:
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    files = [path for path in (tmp_path / "__screenshots__").rglob("*") if path.is_file()]
    assert process.returncode == 130 and 6 <= len(files) < 180
    assert not any(QImage(str(path)).isNull() for path in files)
    for each in family:  # they have closed the pipes, so they are on their way out
        with suppress(psutil.NoSuchProcess):
            while each.status() != psutil.STATUS_ZOMBIE:
                pass
