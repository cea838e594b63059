"""Checks that this machine can draw the windows. It must work where Qt cannot load, so it never imports Qt."""

import ctypes
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from anchorlab.testing.results import Case, Settings
from anchorlab.testing.workers import run_cases

_TRIAL = "steps: [launch: desktop, launch: avatar, launch: web, wait: settled, screenshot: trial]"


def debian_libraries() -> list[tuple[str, str]]:
    """Each system library that Qt needs on Linux, with the Debian package that has it."""
    lines = (files("anchorlab.resources") / "debian-libraries.txt").read_text("utf-8").splitlines()
    return [(soname, package) for soname, package in map(str.split, lines)]


def _loads(soname: str) -> bool:
    try:
        ctypes.CDLL(soname)
    except OSError:
        return False
    return True


def missing_libraries(libraries: Iterable[tuple[str, str]]) -> dict[str, str]:
    return {soname: package for soname, package in libraries if not _loads(soname)}


def trial_capture() -> str:
    """Takes pictures of the three surfaces in a process of its own. Returns what went wrong, if anything did."""
    with TemporaryDirectory() as folder:
        scenario = Path(folder, "trial.yaml")
        scenario.write_text(_TRIAL, "utf-8")
        [result] = run_cases([Case(str(scenario))], Settings(update=True, timeout_s=60), jobs=1)
    return result.message
