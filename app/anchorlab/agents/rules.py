"""How a scripted agent picks and fills in its reply to free typing."""

import re
import time

from anchorlab.agents.builtin import common_rules
from anchorlab.agents.phrases import Slots, fill, find_phrase
from anchorlab.agents.profile import AgentProfile, Rule
from anchorlab.agents.reply import scripted
from anchorlab.protocol import limits, positions
from anchorlab.protocol.agent import Prompt
from anchorlab.protocol.content import FollowUp
from anchorlab.protocol.values import HAN, Script

_HAN = re.compile(f"[{HAN}]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&]|\$(?![\d\s]|$)")
_SURFACES_IN_CHINESE = {"desktop": "桌面", "avatar": "化身", "web": "网页"}


def compose(profile: AgentProfile, prompt: Prompt) -> Script:
    text = prompt.message.text
    chinese = bool(_HAN.search(text))
    for rule in (*profile.rules, *common_rules(profile.stock)):
        matches = [slots for phrase in rule.when for slots in _matches(phrase, text)]
        if matches and _has_what_it_needs(rule, matches[0], prompt):
            break
    else:
        fitting = [reply for reply in profile.fallback if bool(_HAN.search(reply)) == chinese] or profile.fallback
        rule, matches = Rule((), fitting[positions.exchange(prompt.turn.position) % len(fitting)]), [{}]
    known = _known(profile, prompt, chinese, matches[0].get("key", ""))
    # Only the first phrase that matched teaches, but it does so each time that it occurs.
    taught = next((found for phrase in rule.when if (found := _matches(phrase, text))), [])
    remember = {
        name: fill(value, known | slots)
        for slots in taught
        for key, value in rule.remember.items()
        if (name := fill(key, known | slots).strip()[: limits.NAME_CHARACTERS])
    }
    slots = known | matches[0]
    shown = {name: escape_markdown(value) for name, value in slots.items()}
    shown["facts"] = "\n".join(
        f"- {escape_markdown(key)}: **{escape_markdown(value)}**" for key, value in prompt.facts.items()
    )
    reply = scripted(rule.reply, lambda markdown: fill(markdown, shown), lambda plain: fill(plain, slots))
    follow_up = rule.follow_up and FollowUp(rule.follow_up.after, fill(rule.follow_up.text, shown))
    return Script(reply, fill(rule.think, slots), rule.emotion, remember, follow_up=follow_up)


def _matches(phrase: str, text: str) -> list[Slots]:
    """Find a phrase. The slot `{key}` names a fact, and those are kept in lower case."""
    return [
        slots | {"key": " ".join(slots["key"].lower().split())} if "key" in slots else slots
        for slots in find_phrase(phrase, text)
    ]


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
        "note": str(positions.exchange(prompt.turn.position) + 1),
        "value": prompt.facts.get(key, ""),
    }


def escape_markdown(text: str) -> str:
    """What a user typed stays text inside a Markdown reply."""
    return _MARKDOWN.sub(r"\\\g<0>", text)
