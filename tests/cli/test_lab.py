"""The real `anchorlab` process, from its start to its exit."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from anchorlab.cli.main import COMMANDS
from anchorlab.preferences import Preferences
from anchorlab.scenario.recent_runs.history import RunHistory
from anchorlab.ui.application.error_reporter import log_path

# The real command, with one thing done inside it once the web panel, the last window, is ready.
WATCHED = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget
from anchorlab.cli.main import main
from anchorlab.scenario.recent_runs.history import RunHistory
from anchorlab.ui.application.lab import Lab

def when(lab, condition, act):
    def look():
        if condition():
            lab.surface_windows.drawn.disconnect(look)
            QTimer.singleShot(0, act)
    lab.surface_windows.drawn.connect(look)

def watch(lab, *arguments, build=Lab.__init__):
    build(lab, *arguments)
    is_ready = lambda: "web" in lab.surface_windows.windows and lab.surface_windows.windows["web"].browser.ready
    when(lab, is_ready, lambda: exec(script, globals() | {"lab": lab}))

script, Lab.__init__ = sys.argv.pop(1), watch
main()
"""


def start(script, **variables):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"} | variables
    command = [sys.executable, "-u", "-c", WATCHED, script]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, env=environment, text=True, **pipes)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, "close"])
def test_it_exits_cleanly_and_leaves_no_process(ending):
    with start("print(*lab.surface_windows.windows)" + "; input(); lab.room.close()" * (ending == "close")) as lab:
        assert lab.stdout.readline().split() == ["desktop", "avatar", "web"]
        children = psutil.Process(lab.pid).children(recursive=True)
        assert children
        lab.send_signal(ending) if ending != "close" else None
        _, errors = lab.communicate("\n")
    assert (lab.returncode, "Traceback" in errors) == (0, False), errors
    _, left = psutil.wait_procs(children, timeout=20)
    assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []
    assert Preferences.load().has_seen_stories


def test_the_systems_quit_event_ends_the_lab_whatever_qt_binding_the_environment_names():
    script = """
from PySide6.QtCore import QCoreApplication, QEvent
lab.finished.connect(lambda lab=lab: print(*(s.status for s in lab.session.world.surfaces.values())))
QCoreApplication.postEvent(QCoreApplication.instance(), QEvent(QEvent.Type.Quit))
"""
    with start(script, QT_API="pyqt5") as lab:
        try:
            shown, errors = lab.communicate(timeout=60)
        finally:
            lab.kill()
    assert (lab.returncode, shown.split()) == (0, ["running"] * 3), errors


def test_a_scratch_run_outlasts_a_kill():
    script = """
from anchorlab.scenario.recent_runs.store import RunStore
from anchorlab.sim.actions import Say
lab.begin_clean()
lab.apply([Say("desktop", "Before the kill")])
watching = QTimer(lab)
watching.timeout.connect(lambda store=RunStore(): store.listed() and print("written"))
watching.start(50)
"""
    with start(script) as lab:
        assert lab.stdout.readline() == "written\n"
        lab.kill()
    history = RunHistory(print)
    run = history.reopen(history.listed()[0].summary.id)
    run.session.advance(5000)
    assert run.session.world.realm_store.messages.rows("mira", "first")[0].text == "Before the kill"


@pytest.mark.parametrize("where", ["QTimer.singleShot(0, fail)", "lab.session.world.clock.call_at(0, fail, ())"])
def test_an_unexpected_exception_is_shown_and_logged_and_the_lab_goes_on(where):
    script = f"""
def fail():
    raise RuntimeError("<b>planted</b>")
def report():
    if sheet := lab.room.findChild(QWidget, "mishap"):
        print(sheet.findChild(QWidget, "details").toPlainText(), sheet.findChild(QWidget, "save-bug-report").text())
        looking.stop()
        lab.quit()
looking = QTimer(lab)
looking.timeout.connect(report)
looking.start(0)
{where}
lab.session.changed()
"""
    with start(script) as lab:
        shown, _ = lab.communicate()
    assert (lab.returncode, "RuntimeError: <b>planted</b>" in shown, "Save bug report" in shown) == (0, True, True)
    assert "planted" in log_path().read_text()


def test_with_no_display_it_points_to_the_test_command():
    blind = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    done = subprocess.run([sys.executable, "-m", "anchorlab"], env=blind, capture_output=True, text=True)
    assert (done.returncode, "anchorlab test" in done.stderr) == (2, True)


def test_help_lists_every_command_without_loading_qt():
    command = [sys.executable, "-X", "importtime", "-m", "anchorlab", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert ([name for name in COMMANDS if name not in done.stdout], "PySide6" in done.stderr) == ([], False)
