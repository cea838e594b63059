"""Drives `anchorlab check`, and the example app."""

import json
import socket
import subprocess
import sys

import psutil

from anchorlab.own_app.example import example_app

ANCHORLAB = [sys.executable, "-m", "anchorlab"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Checked:
    def __init__(self, done):
        assert done.stdout, done.stderr
        self.status, self.stderr, self.output = done.returncode, done.stderr, json.loads(done.stdout)
        self.error = self.output["error"]
        self.verdicts = {case["id"]: case["verdict"] for case in self.output["cases"]}
        self.findings = {case["id"]: case["finding"] for case in self.output["cases"]}


def check(*arguments, cases=(), before=(), **options):
    chosen = [word for case in cases for word in ("--case", case)]
    command = [*before, *ANCHORLAB, "check", "--json", "--local-only", *map(str, arguments), *chosen]
    return Checked(subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options))


def example_header(folder, *bugs, module="anchorlab.own_app.example"):
    """The lines of an app file that starts the example app."""
    app = example_app(bugs, folder, module)
    return [f"address: {app.address}", f"start: {json.dumps(app.start)}", "model_port: 0"]


def processes_naming(text):
    """Those alive whose command line holds the text, such as a test's own folder."""
    listed = psutil.process_iter(["cmdline", "status"])
    return [each for each in listed if text in " ".join(each.info["cmdline"] or ()) and each.info["status"] != "zombie"]
