"""Lets a flaw replace one class of a surface, the runtime or Realm, without the correct code knowing."""

from collections.abc import Mapping
from typing import Any, TypeVar

PartT = TypeVar("PartT")


class Parts:
    def __init__(self, replacements: Mapping[type, Any]) -> None:
        self._replacements = replacements

    def __getitem__(self, part: type[PartT]) -> type[PartT]:
        chosen: type[PartT] = self._replacements.get(part, part)
        return chosen


CORRECT = Parts({})
