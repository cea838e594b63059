"""Scenarios for the real command, and ways to read what it made of them."""

import json
import sys

from tests.helpers.scenarios import anchorlab

STORY = """\
title: Three windows
steps:
  - launch: desktop
  - launch: avatar
  - launch: web
  - start: {surface: desktop, conversation: trip}
  - join: {surface: avatar, conversation: trip}
  - wait: settled
  - join: {surface: web, conversation: trip}
  - type: {surface: web, text: a draft}
  - say: {surface: desktop, text: 你好 👋, reply: "The ferry leaves at six. Use `platform 2`, and sit on the left."}
  - wait: {event: turn.text_delta, count: 9}
  - screenshot: streaming
  - crash: avatar
  - wait: settled
  - screenshot: crashed
"""
SMALL = """\
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip}
  - wait: settled
  - screenshot: empty
  - say: {surface: desktop, text: Hello, reply: The ferry leaves at six.}
  - wait: settled
  - screenshot: answered
"""
COMMAND = (sys.executable, "-m", "anchorlab")


def run_json(folder, *arguments, **environment):
    """The exit status, and the one object that `anchorlab test --json` printed."""
    done = anchorlab("test", "--json", *arguments, cwd=folder, **environment)
    assert "Traceback" not in done.stderr
    return done.returncode, json.loads(done.stdout)


def verdicts(scenario):
    return {f"{shot['name']}-{shot['window']}": shot["verdict"] for shot in scenario["screenshots"]}


def write(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.yaml").write_text(text, "utf-8")


def baseline(folder, scenario, picture, look="dark-en"):
    return folder / "__screenshots__" / scenario / f"{sys.platform}-{look}" / f"{picture}.png"
