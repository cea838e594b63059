"""Which scenarios a run takes, and in which looks."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from anchorlab.scenario.files import BASELINES, scenarios_in
from anchorlab.scenario.format import ScenarioError
from anchorlab.scenario.save.bundle import read_playable
from anchorlab.testing.results import Case


class SuiteError(Exception):
    """The run cannot start. The message says why."""


def _has_tag(path: Path, tags: Sequence[str]) -> bool:
    try:
        own = read_playable(path, as_test=True).scenario.tags
        return not {tag.casefold() for tag in tags}.isdisjoint(tag.casefold() for tag in own)
    except ScenarioError:
        return True  # so that its error is shown


def looks(themes: Sequence[str], locales: Sequence[str]) -> list[tuple[str | None, str | None]]:
    return list(product(dict.fromkeys(themes) or (None,), dict.fromkeys(locales) or (None,)))


def find_cases(paths: Sequence[Path], tags: Sequence[str], themes: Sequence[str], locales: Sequence[str]) -> list[Case]:
    found: dict[Path, Path] = {}
    for given in paths:
        if not os.path.exists(given):  # noqa: PTH110 - unlike Path's, it never raises for a name that cannot exist
            raise SuiteError(f"{given}: no such file or folder")
        for path in scenarios_in(given) if given.is_dir() else [given]:
            found.setdefault(path.resolve(), path)
    files = [path for path in found.values() if not tags or _has_tag(path, tags)]
    if not files:
        tagged = f" with the tag {' or '.join(tags)}" if tags and found else ""
        raise SuiteError(f"no scenario{tagged} was found in {', '.join(map(str, paths))}")
    return [Case(path.as_posix(), theme, locale) for path in files for theme, locale in looks(themes, locales)]


def shard_of(cases: list[Case], shard: str) -> list[Case]:
    """Select one shard's cases.

    `shard` is I/N, counted from 1. Neighbours go to different shards, which evens out their time.
    """
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", shard)
    if match is None or not 1 <= int(match[1]) <= int(match[2]):
        raise SuiteError(f"--shard {shard}: give I/N with I from 1 to N, such as 2/4")
    return cases[int(match[1]) - 1 :: int(match[2])]


def baselines_of_no_scenario(paths: Sequence[Path]) -> Iterator[str]:
    """What a renamed or deleted scenario left behind."""
    for folder in paths:
        for home in folder.rglob(BASELINES):
            stems = {path.stem for path in home.parent.iterdir() if path.is_file()}
            modules = tuple(f"{path.stem}." for path in home.parent.glob("*.py"))  # their tests' baselines lie here too
            for owner in home.glob("*/"):
                if owner.name not in stems and not owner.name.startswith(modules):
                    yield from (png.as_posix() for png in owner.glob("*/*.png"))
