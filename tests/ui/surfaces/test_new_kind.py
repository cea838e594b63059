"""The recipe in docs/architecture.md for a kind of surface: a window class, and one row."""

import json
import subprocess
import sys

WINDOW = """
from anchorlab.ui.surfaces.chat.conversation_window import ConversationWindow

class TabletWindow(ConversationWindow):
    pass
"""
LAB_WITH_ONE_MORE_ROW = """
import runpy
from anchorlab.sim.surface_kinds import SURFACE_KINDS, SurfaceKind

SURFACE_KINDS["tablet"] = SurfaceKind(
    title="Tablet", icon="web", window="tablet:TabletWindow", size=(600, 500), device="phone"
)
runpy.run_module("anchorlab", run_name="__main__")
"""
STORY = """
steps:
  - launch: tablet
  - start: {surface: tablet, conversation: trip}
  - caption: A new kind of surface
  - say: {surface: tablet, text: Hi, reply: Hello}
  - launch: desktop
  - join: {surface: desktop, conversation: trip}
  - cut: tablet
  - crash: tablet
  - heal: tablet
  - launch: tablet
  - wait: settled
  - focus: tablet
  - expect: {surface: tablet, messages: [Hi, Hello], shows: [Hello]}
  - screenshot: {name: all, windows: [tablet, desktop, lab]}
"""


def test_one_row_gives_a_kind_its_steps_window_map_stage_and_schema(tmp_path):
    (tmp_path / "tablet.py").write_text(WINDOW)
    (tmp_path / "story.yaml").write_text(STORY)

    def run(*arguments):
        command = [sys.executable, "-c", LAB_WITH_ONE_MORE_ROW, *arguments]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=250)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    [result] = json.loads(run("test", "--update", "--json", "story.yaml"))["scenarios"]
    assert {shot["window"] for shot in result["screenshots"]} == {"tablet", "desktop", "lab"}
    run("test", "--no-gui", "story.yaml")
    run("export", "story.yaml", "-o", "story.html")
    assert "A new kind of surface" in (tmp_path / "story.html").read_text("utf-8")
    assert '"tablet"' in run("schema")
