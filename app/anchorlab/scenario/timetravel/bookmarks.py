"""Instants of a run that a person has named."""

from typing import Annotated

from msgspec import Meta, Struct


class Bookmark(Struct, frozen=True, order=True):
    at_ms: Annotated[int, Meta(ge=0, lt=10**14)]
    label: str
