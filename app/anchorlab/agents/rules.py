"""How a scripted agent picks and fills in its reply to free typing."""

import re
import time
from functools import cache

from anchorlab.agents.builtin import common_rules
from anchorlab.agents.profile import AgentProfile, Rule
from anchorlab.protocol import limits
from anchorlab.protocol.agent import Prompt
from anchorlab.protocol.values import HAN, Script

_SLOT = re.compile(r"\{(\w+)\}")
_HAN = re.compile(f"[{HAN}]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&]")
_INNER_SLOT = r"[^\n.,!?。，！？]{1,60}?"
# To the end of the sentence, or to the next "and my ...".
_LAST_SLOT = r"[^\n。！？]{1,500}?(?=[.!?]+(?:\s|$)|[\n。！？]|,? and my |, my |，我的|$)"
_SURFACES_IN_CHINESE = {"desktop": "桌面", "avatar": "化身", "web": "网页"}


def compose(profile: AgentProfile, prompt: Prompt) -> Script:
    text = prompt.message.text.replace("’", "'")
    chinese = bool(_HAN.search(text))
    for rule in (*profile.rules, *common_rules(profile.stock)):
        matches = [_slots(match) for phrase in rule.when for match in _pattern(phrase).finditer(text)]
        if matches and _has_what_it_needs(rule, matches[0], prompt):
            break
    else:
        fitting = [reply for reply in profile.fallback if bool(_HAN.search(reply)) == chinese] or profile.fallback
        rule, matches = Rule((), fitting[prompt.turn.position // 2 % len(fitting)]), [{}]
    known = _known(profile, prompt, chinese, matches[0].get("key", ""))
    # Only the first phrase that matched teaches, but it does so each time that it occurs.
    taught = next((found for phrase in rule.when if (found := [*map(_slots, _pattern(phrase).finditer(text))])), [])
    remember = {
        _fill(key, known | slots)[: limits.NAME_CHARACTERS]: _fill(value, known | slots)
        for slots in taught
        for key, value in rule.remember.items()
    }
    shown = {name: _escape(value) for name, value in (known | matches[0]).items()}
    shown["facts"] = "\n".join(f"- {_escape(key)}: **{_escape(value)}**" for key, value in prompt.facts.items())
    return Script(_fill(rule.reply, shown), _fill(rule.think, known | matches[0]), rule.emotion, remember)


@cache
def _pattern(phrase: str) -> re.Pattern[str]:
    pieces = _SLOT.split(phrase.replace("’", "'").strip())
    pattern = ""
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            pattern += r"\s+".join(map(re.escape, piece.split(" ")))
        else:
            is_last = index == len(pieces) - 2 and not pieces[-1]
            name = f"?P<{piece}>" if piece.isidentifier() and piece not in pieces[1:index:2] else ""
            pattern += f"({name}{_LAST_SLOT if is_last else _INNER_SLOT})"
    before = "(?<![a-z0-9])" if phrase[:1].isascii() else ""
    after = "(?![a-z0-9])" if phrase[-1:].isascii() else ""
    return re.compile(before + pattern + after, re.IGNORECASE)


def _slots(match: re.Match[str]) -> dict[str, str]:
    return {
        name: value.strip().lower() if name == "key" else value.strip() for name, value in match.groupdict().items()
    }


def _has_what_it_needs(rule: Rule, slots: dict[str, str], prompt: Prompt) -> bool:
    if rule.needs == "fact":
        return slots.get("key") in prompt.facts
    return rule.needs is None or bool(prompt.facts)


def _known(profile: AgentProfile, prompt: Prompt, chinese: bool, key: str) -> dict[str, str]:
    def place(surface: str) -> str:
        kind, _, number = surface.partition("-")
        return f"{_SURFACES_IN_CHINESE.get(kind, kind) if chinese else kind} {number}".strip()

    anchor = prompt.anchor
    return {
        "name": profile.name,
        "title": anchor.metadata.title,
        "surface": place(prompt.message.origin),
        "began_on": place(anchor.metadata.began_on),
        "began_at": time.strftime("%H:%M", time.gmtime(anchor.created_at // 1000)),
        "note": str(prompt.turn.position // 2 + 1),
        "value": prompt.facts.get(key, ""),
    }


def _fill(template: str, values: dict[str, str]) -> str:
    return _SLOT.sub(lambda slot: values.get(slot[1], slot[0]), template)


def _escape(text: str) -> str:
    """What a user typed stays text inside a Markdown reply."""
    return _MARKDOWN.sub(r"\\\g<0>", text)
