"""The pytest plugin. It loads wherever anchorlab is installed, so it imports the lab only for a test that uses it."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from anchorlab.testing.fixture import LabFixture

_STEPS = re.compile(rb"(?im)^(?:\xef\xbb\xbf)?steps\s*:")
_OUR_VERB = re.compile(rb"""(?i)\blaunch\s*:\s*(?:\{?\s*node\s*:\s*)?["']?(?:desktop|avatar|web)\b""")
_SNIFFED_BYTES = 5_000_000
_LAB: pytest.StashKey[LabFixture] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("anchorlab", "Anchor Lab scenarios")
    group.addoption("--anchorlab-no-gui", action="store_true", help="run scenario files with no windows")
    group.addoption("--anchorlab-update", action="store_true", help="write the baselines that are missing or changed")
    group.addoption("--anchorlab-report", type=Path, metavar="DIR", help="write an HTML report into this folder")
    group.addoption("--anchorlab-amend", action="store_true", help="keep the other scenarios that the report has")
    group.addoption("--anchorlab-theme", action="append", choices=("light", "dark"), help="repeatable")
    group.addoption("--anchorlab-locale", action="append", choices=("en", "zh"), help="repeatable")
    group.addoption("--anchorlab-allow-start", action="store_true", help="let a scenario run the command of its app")
    group.addoption("--anchorlab-allow-remote", action="store_true", help="let it drive an app on another machine")
    group.addoption("--anchorlab-local-only", action="store_true", help="let a real app's pages reach no other host")
    parser.addini("anchorlab_scenarios", "folders whose YAML files are all scenarios, agents or brands", type="paths")
    parser.addini("anchorlab_timeout", "seconds that a scenario file may take", default="120")
    parser.addini("anchorlab_tolerance", "colour difference to ignore, of 255", default="0")
    parser.addini("anchorlab_tolerance_pixels", "pixels of a picture that may differ", default="0")


def pytest_configure(config: pytest.Config) -> None:
    if config.option.anchorlab_report and not hasattr(config, "workerinput"):  # with xdist, only its controller
        from anchorlab.testing.collect import Reporter

        config.pluginmanager.register(Reporter(config))


def _is_scenario(path: Path, config: pytest.Config) -> bool:
    """Whether a YAML file is a scenario.

    Other tools' YAML has `steps:` too, so outside `anchorlab_scenarios` it must also launch a surface.
    """
    if any(path.is_relative_to(folder) for folder in config.getini("anchorlab_scenarios")):
        from anchorlab.scenario.files import is_settings_file

        return not is_settings_file(path)
    try:
        with path.open("rb") as file:
            content = file.read(_SNIFFED_BYTES)
    except OSError:
        return False
    return bool(_STEPS.search(content) and _OUR_VERB.search(content))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not file_path.name.lower().endswith((".yaml", ".yml", ".bug.zip")) or not _is_scenario(file_path, parent.config):
        return None
    from anchorlab.testing.collect import ScenarioFile

    return ScenarioFile.from_parent(parent, path=file_path)


def _uses_lab(item: pytest.Item) -> bool:
    """Whether a test uses this plugin's `lab` fixture. A project's own fixture may have the same name."""
    definitions = item._fixtureinfo.name2fixturedefs.get("lab", ()) if isinstance(item, pytest.Function) else ()
    return any(definition.func.__module__ == __name__ for definition in definitions[-1:])


def pytest_collection_finish(session: pytest.Session) -> None:
    """Start Qt if a test needs it. Qt reads its environment once, so no other test may start it first."""
    if not session.config.option.collectonly and any(map(_uses_lab, session.items)):
        from anchorlab.testing.fixture import start_qt

        start_qt()


@pytest.fixture
def lab(request: pytest.FixtureRequest) -> Iterator[LabFixture]:
    """An empty world with real windows. Each scenario verb is a method: `lab.say("desktop", "Hello")`."""
    from anchorlab.testing.fixture import LabFixture

    request.node.stash[_LAB] = made = LabFixture(request.node)
    yield made
    made.tear_down()
    del request.node.stash[_LAB]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    yield
    if _LAB in item.stash:
        item.stash[_LAB].finish()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    # xdist carries a report's attributes to the process that writes the page.
    if report.when == "teardown" and (result := vars(item).pop("anchorlab_result", None)):
        vars(report)["anchorlab_result"] = result
    return report
