"""What the lab remembers between runs, outside any workspace."""

import logging
from pathlib import Path
from typing import Literal

import msgspec
from platformdirs import user_config_path, user_data_path

from anchorlab.fileio import write_atomically

_log = logging.getLogger(__name__)


def _file() -> Path:
    return user_config_path("anchorlab", appauthor=False) / "preferences.json"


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
        return Path(self.workspace or user_data_path("anchorlab", appauthor=False) / "workspace.sqlite")

    @classmethod
    def load(cls) -> "Preferences":
        try:
            return msgspec.json.decode(_file().read_bytes(), type=cls) if _file().exists() else cls()
        except (OSError, msgspec.DecodeError) as error:
            _log.warning("%s cannot be read, so the defaults are used: %s", _file(), error)
            return cls()

    def change(self, **changes: object) -> None:
        for name, value in changes.items():
            setattr(self, name, value)
        try:
            write_atomically(_file(), msgspec.json.encode(self))
        except OSError as error:
            _log.warning("That choice will not outlast this run: %s", error)
