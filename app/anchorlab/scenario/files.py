"""Finding the scenarios in a folder."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from anchorlab.agents.profile import Brand
from anchorlab.scenario.format import FILE_BYTES, SUFFIXES, ScenarioError
from anchorlab.scenario.save import bundle, story_archive
from anchorlab.scenario.yaml_io.reader import read_agents, read_brand

BASELINES = "__screenshots__"

_ADDRESS = re.compile(rb"(?im)^(?:\xef\xbb\xbf)?address\s*:")
_STEPS = re.compile(rb"""(?im)(?:^(?:\xef\xbb\xbf)?\s*|[{,]\s*)["']?steps["']?\s*:""")


def is_app_file(path: Path) -> bool:
    content = _content(path)
    return bool(_ADDRESS.search(content)) and not _STEPS.search(content)


def is_settings_file(path: Path) -> bool:
    """Whether a file describes an agent, a brand or an app.

    Anything else in a folder is run, so that a scenario with a slip in `steps:` fails rather than vanishes.
    """
    if _STEPS.search(_content(path)):
        return False
    if is_app_file(path):
        return True
    with suppress(ScenarioError):
        return bool(read_agents(path))
    with suppress(ScenarioError):
        return read_brand(path) != Brand()
    return False


def scenarios_in(folder: Path) -> list[Path]:
    """List the scenarios in a folder, with its bug reports and story files."""
    found = list(_candidates(folder))
    files = [path for path in found if path.name.lower().endswith(SUFFIXES)]
    stepless = [path for path in files if not _STEPS.search(_content(path))]
    # A broken agent or brand file is reported once, by the scenario that names it.
    named = b"\n".join(map(_content, files)) if stepless else b""
    others = {path for path in stepless if os.fsencode(path.name) in named or is_settings_file(path)}
    return [path for path in found if path not in others]


def _content(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(FILE_BYTES)
    return b""


def _candidates(folder: Path) -> Iterator[Path]:
    endings = (*SUFFIXES, bundle.SUFFIX, story_archive.SUFFIX)
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name != BASELINES and not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if name.lower().endswith(endings) and name[0] != ".")
