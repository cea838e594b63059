"""The settings that choose a real model. They hold the name of the key's variable, and never the key.

The key is no part of this: only the name of the variable that holds it.
"""

import re
from urllib.parse import urlsplit

from msgspec import Struct

DEFAULT_KEY_VARIABLE = "ANCHORLAB_API_KEY"  # not OPENAI_API_KEY, which would go unasked to whatever address is typed
DEFAULT_TIMEOUT_S = 60.0
LONGEST_TIMEOUT_S = 3_600


class BadSetting(ValueError):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class ModelSettings(Struct, frozen=True):
    url: str
    model: str
    key_variable: str = DEFAULT_KEY_VARIABLE
    timeout_s: float = DEFAULT_TIMEOUT_S  # of silence, before the first chunk or between two

    def __post_init__(self) -> None:
        # No message repeats what was typed, since a key may have been pasted into the wrong place.
        try:
            parts = urlsplit(self.url)
            is_address = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            is_address = False
        if not is_address or not self.url.isprintable():
            raise BadSetting("url", "The model's address must look like http://127.0.0.1:8080/v1.")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise BadSetting("url", "The model's address may hold no password or query. A key goes in the environment.")
        if not self.model.strip():
            raise BadSetting("model", "The model needs a name.")
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", self.key_variable):
            raise BadSetting("key_variable", "Name the variable that holds the key, in capitals, not the key itself.")
        if not 0 < self.timeout_s <= LONGEST_TIMEOUT_S:
            raise BadSetting("timeout_s", f"The timeout must be above 0 and at most {LONGEST_TIMEOUT_S:,} seconds.")
