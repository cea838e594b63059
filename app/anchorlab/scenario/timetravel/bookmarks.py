"""Instants of a run that a person has named."""

from msgspec import Struct


class Bookmark(Struct, frozen=True, order=True):
    at_ms: int
    label: str
