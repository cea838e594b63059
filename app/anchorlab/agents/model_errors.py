"""Names the cause when a real model's server refuses a request, without repeating the key."""

import re
from urllib.parse import urlsplit

from anchorlab.agents.model_reply import ModelFailure
from anchorlab.agents.model_settings import ModelSettings

_TOO_LONG = re.compile(
    r"context.?(length|size|window)|too.many.tokens|(prompt|input|request|entity|message)s?.(is.|are.)?too.(long|large)",
    re.IGNORECASE,
)
_PICTURES = re.compile(r"image|multi.?modal|\bvision|content.{0,20}string", re.IGNORECASE)
_DETAIL_CHARACTERS = 400
_KEY_FRAGMENT = 8  # a word that holds this much of the key is left out


class PromptTooLong(ModelFailure):
    """The model would take a shorter prompt."""


class PicturesRefused(ModelFailure):
    """The model reads only text."""


def failure_of(status: int, error: object, settings: ModelSettings, *, has_key: bool) -> ModelFailure:
    """Explain an HTTP status and the `error` that came with it. An error inside a stream has the status 200."""
    fields = error if isinstance(error, dict) else {}
    detail = str(fields.get("message", error) or "")
    said = f"{fields.get('code', '')} {fields.get('type', '')} {detail}"
    if status == 401 or (status == 403 and not has_key):
        variable = settings.key_variable
        return ModelFailure(
            f"The model refused the key in {variable}."
            if has_key
            else f"The model wants a key. Set {variable} and start again."
        )
    if status == 403:
        return ModelFailure(f"The server does not allow the use of the model “{settings.model}”: {detail}")
    if status == 429:
        return ModelFailure(f"The model's rate limit was reached: {detail}")
    if status == 404 and "model" in said.lower():
        return ModelFailure(f"The server has no model “{settings.model}”: {detail}")
    if status in (404, 405) or status // 100 == 3 or "unexpected endpoint" in said.lower():
        return wrong_address(settings, f"status {status}")
    if status == 413 or _TOO_LONG.search(said):
        return PromptTooLong(f"The prompt is too long for the model: {detail}")
    if _PICTURES.search(said):
        return PicturesRefused(f"The model did not take the picture: {detail}")
    return ModelFailure(f"The model failed{'' if status == 200 else f' with status {status}'}: {detail}")


def wrong_address(settings: ModelSettings, answer: str) -> ModelFailure:
    url = settings.url.rstrip("/")
    base = url.removesuffix("/chat/completions")
    likely = base if base != url or "/v1" in urlsplit(url).path else f"{url}/v1"
    hint = "Check the address." if likely == url else f"The address usually ends in /v1: try {likely}."
    return ModelFailure(f"There is no chat API at {url} (it answered with {answer}). {hint}")


def safe_words(words: str, key: str) -> str:
    """Shorten a cause to one line that SQLite can store, and that quotes no part of the key."""
    fragments = {key[at : at + _KEY_FRAGMENT] for at in range(len(key) - _KEY_FRAGMENT + 1)}

    def quotes_key(word: str) -> bool:
        return "***" in word or key in re.findall(r"[\w-]+", word) or any(part in word for part in fragments)

    kept = ("[key]" if quotes_key(word) else word for word in words[: _DETAIL_CHARACTERS * 10].split())
    return " ".join(kept)[:_DETAIL_CHARACTERS].encode(errors="replace").decode()
