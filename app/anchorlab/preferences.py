"""What the lab remembers between runs, outside any workspace."""

import logging
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from platformdirs import user_config_path, user_data_path

from anchorlab.fileio import write_atomically

_log = logging.getLogger(__name__)
_Settings = TypeVar("_Settings")


def _file(name: str) -> Path:
    return user_config_path("anchorlab", appauthor=False) / f"{name}.json"


def _read(name: str, kind: type[_Settings]) -> _Settings | None:
    try:
        return msgspec.json.decode(_file(name).read_bytes(), type=kind) if _file(name).exists() else None
    except (OSError, msgspec.DecodeError) as error:
        _log.warning("%s cannot be read, so the defaults are used: %s", _file(name), error)
        return None


def _write(name: str, settings: object | None) -> None:
    try:
        if settings is None:
            _file(name).unlink(missing_ok=True)
        else:
            write_atomically(_file(name), msgspec.json.encode(settings))
    except OSError as error:
        _log.warning("That choice will not outlast this run: %s", error)


def data_folder() -> Path:
    return user_data_path("anchorlab", appauthor=False)


def load_model(kind: type[_Settings]) -> _Settings | None:
    """The real model that was last chosen in the lab, or None for the scripted agent."""
    return _read("model", kind)


def save_model(settings: object | None) -> None:
    _write("model", settings)


class Preferences(msgspec.Struct, omit_defaults=True):
    theme: Literal["dark", "light"] = "dark"
    locale: Literal["en", "zh"] | None = None  # the system's, until one is chosen
    audience: bool = False
    workspace: str = ""
    agents: str = ""
    brand: str = ""
    has_seen_stories: bool = False

    @property
    def workspace_path(self) -> Path:
        """The one that was last chosen in the lab, or the usual one."""
        return Path(self.workspace or data_folder() / "workspace.sqlite")

    @classmethod
    def load(cls) -> "Preferences":
        return _read("preferences", cls) or cls()

    def change(self, **changes: object) -> None:
        for name, value in changes.items():
            setattr(self, name, value)
        _write("preferences", self)
