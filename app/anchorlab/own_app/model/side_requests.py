"""Telling a turn from the other things that apps ask a model for: titles, tags and suggestions."""

import json
import re
from typing import Any

from anchorlab.own_app.model.dialects import Json, ReceivedPrompt
from anchorlab.own_app.model.turns import squeezed

TITLE = "A chat in the lab"

_TASK = re.compile(
    r"\b(generate|create|write|give|provide|suggest|make|produce|return|detect) "
    r"(a|an|the|one|some|\d\S*) (\S+ ){0,5}(title|headline|follow[- ]?up questions|tags|search quer(y|ies))\b"
    r"|\b(summari[sz]e|name|title) (the|this|our) (following )?(chat|conversation|thread|discussion)"
    r"|(生成|总结|拟|起).{0,20}(标题|主题)",
    re.IGNORECASE,
)
_TOPIC = re.compile(r"\b(title|summar\w+|follow[- ]?ups?|suggest\w*|tags)\b|标题|主题", re.IGNORECASE)
_SHORT_CHARACTERS = 600  # a longer text is a persona or a template, which may mention anything


def is_side_request(prompt: ReceivedPrompt, message: str) -> bool:
    """Whether a prompt whose last user message holds `message` asks for something other than the reply to it."""
    around = squeezed(prompt.text_of("user")[-1]).replace(squeezed(message), "")
    instructions = " ".join(prompt.text_of("system"))
    if not prompt.is_streamed:
        return prompt.schema is not None or bool(_TOPIC.search(around) or _TOPIC.search(instructions))
    if len(around) < _SHORT_CHARACTERS and _TOPIC.search(around):
        return True
    return bool(_TASK.search(around[:_SHORT_CHARACTERS]) or _TASK.search(instructions[: _SHORT_CHARACTERS // 3]))


def side_answer(prompt: ReceivedPrompt) -> str:
    """Answer a request for a title, tags or suggestions.

    It has none of a turn's words, so it cannot be mistaken for a reply wherever the app shows it.
    """
    if prompt.schema:
        return json.dumps(_instance(prompt.schema))
    if prompt.schema is not None or "json" in prompt.text.lower():
        return json.dumps({"title": TITLE})
    return TITLE


def _instance(schema: Json) -> Any:
    if schema.get("enum"):
        return schema["enum"][0]
    if "properties" in schema:
        return {name: _instance(each) for name, each in schema["properties"].items()}
    plain = {"string": TITLE, "array": [], "object": {}, "boolean": False, "number": 0, "integer": 0}
    return plain.get(str(schema.get("type")))
