"""`anchorlab check` on bad input, and what it leaves behind."""

import json
import shlex
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from tests.helpers.own_app import ANCHORLAB, check, example_header, free_port, processes_naming

_PNG = b"\x89PNG"


def check_page(folder, html):
    """A page with no server behind it, served by the command that the check starts."""
    (folder / "index.html").write_text(html)
    port = free_port()
    serve = shlex.join([sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", str(folder), str(port)])
    return check(f"localhost:{port}", "--start", serve, "--model-port", 0, "--patience", 1, "--report", folder / "out")


def assert_refused(checked, *words):
    assert checked.status == 2
    assert [word for word in words if word not in checked.error] == [], checked.error
    assert Path(checked.output["picture"]).read_bytes().startswith(_PNG)


@pytest.mark.parametrize(
    ("html", "words"),
    [
        ("<input placeholder=Name><input type=password><button>Sign in</button>", ("asks for a log-in", "`login`")),
        ("<h1>Pricing</h1><input type=search>", ("no text box", "composer")),
        ("<textarea onkeyup=\"if (event.key == 'Enter') value = ''\"></textarea>", ("never asked", "OPENAI_BASE_URL")),
    ],
)
def test_a_page_that_cannot_be_checked_says_what_to_try(tmp_path, html, words):
    checked = check_page(tmp_path, html)
    assert_refused(checked, *words)
    assert set(checked.verdicts.values()) == {"not-tried"}
    assert processes_naming(str(tmp_path)) == []


def test_an_address_that_does_not_answer(tmp_path):
    checked = check(f"localhost:{free_port()}", "--model-port", 0, "--patience", 1, "--report", tmp_path)
    assert_refused(checked, "does not answer", "--start")
    assert "does not answer" in (tmp_path / "index.html").read_text("utf-8")


def test_a_command_that_exits_is_quoted_and_gets_no_real_key(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-the-real-one")
    command = "echo no module $OPENAI_API_KEY; exit 3"
    checked = check(f"localhost:{free_port()}", "--start", command, "--model-port", 0, "--report", tmp_path)
    assert_refused(checked, "exited with status 3", "no module anchorlab-stand-in")


def test_a_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for_app = check(f"127.0.0.1:{port}", "--start", "touch ran", "--model-port", 0, cwd=tmp_path)
        for_model = check(f"localhost:{free_port()}", "--model-port", port, "--report", tmp_path)
    assert (for_app.status, "already listens" in for_app.error, (tmp_path / "ran").exists()) == (2, True, False)
    assert_refused(for_model, f"port {port}", "--model-port")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "Give the app's address"),
        (("ftp://localhost",), "not a web address"),
        (("localhost:1", "--case", "cut"), "Did you mean `cut-mid`"),
        (("http://chat.invalid",), "--local-only"),
        (("--app", "absent.yaml"), "absent.yaml"),
        (("--app", "app.yaml"), "--allow-start"),
    ],
)
def test_arguments_that_cannot_work_start_nothing(tmp_path, arguments, words):
    (tmp_path / "app.yaml").write_text("address: localhost:1\nstart: touch ran")
    checked = check(*arguments, cwd=tmp_path)
    assert (checked.status, words in checked.error, (tmp_path / "ran").exists()) == (2, True, False), checked.error


def test_an_accepted_verdict_passes_and_a_named_case_that_was_not_tried_does_not(tmp_path):
    header = [*example_header(tmp_path, "no-dedupe"), "accepted: {lost-answer: broke}"]
    (tmp_path / "app.yaml").write_text("\n".join(header))
    checked = check("--app", tmp_path / "app.yaml", "--allow-start", cases=["lost-answer"])
    assert (checked.status, checked.verdicts) == (0, {"reply": "held", "lost-answer": "broke"})

    (tmp_path / "mine.yaml").write_text("app: app.yaml\nsteps: [{launch: web}, {click: {surface: web, control: Nil}}]")
    checked = check("--allow-start", "--patience", 3, cases=["mine.yaml"], cwd=tmp_path)
    assert (checked.status, checked.verdicts["mine.yaml"], checked.error) == (2, "not-tried", None)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_an_interrupted_check(tmp_path, ending):
    address, start, _ = (line.partition(": ")[2] for line in example_header(tmp_path))
    command = [*ANCHORLAB, "check", address, "--model-port", "0", "--start", f"sleep 600 & {json.loads(start)}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as checking:
        assert any("held" in line for line in checking.stdout)
        started = psutil.Process(checking.pid).children(recursive=True)
        checking.send_signal(ending)
        complaints = checking.communicate()[1]
    assert (checking.returncode, "Traceback" in complaints) == (-ending if ending == signal.SIGKILL else 130, False)
    assert len(started) > 3
    alive = psutil.wait_procs(started, timeout=5)[1]
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
