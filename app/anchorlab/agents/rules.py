"""How a scripted agent picks and fills in its reply to free typing."""

import re
import time

from anchorlab.agents.builtin import common_rules
from anchorlab.agents.delays import delay_in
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
    chinese = bool(_HAN.search(text or "".join(message.text for message in prompt.earlier[-2:])))
    for rule in (*profile.rules, *common_rules(profile.stock)):
        matches = [slots for phrase in rule.when for slots in _matches(phrase, text)]
        if not rule.when and rule.needs == "picture" and bool(_HAN.search(str(rule.reply))) == chinese:
            matches = [{}]  # a picture needs no words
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
    slots, follow_up = known | matches[0], rule.follow_up
    if rule.needs == "delay" and (delay := delay_in(text)):
        slots["delay"], follow_up = delay.words, follow_up and FollowUp(delay.ms, follow_up.text)
    shown = {name: escape_markdown(value) for name, value in slots.items()}
    if "{facts" in f"{rule.reply}{rule.follow_up}".casefold():  # there may be thousands
        shown["facts"] = _listed(prompt.facts)
    reply = scripted(rule.reply, lambda markdown: fill(markdown, shown), lambda plain: fill(plain, slots))
    follow_up = follow_up and FollowUp(follow_up.after, fill(follow_up.text, shown))
    return Script(reply, fill(rule.think, slots), rule.emotion, remember, follow_up=follow_up)


def _listed(facts: dict[str, str]) -> str:
    """List as many facts as fit in a message."""
    text = "\n".join(f"- {escape_markdown(key)}: **{escape_markdown(facts[key])}**" for key in sorted(facts))
    if len(text) <= limits.MESSAGE_CHARACTERS:
        return text
    return text[: limits.MESSAGE_CHARACTERS].rpartition("\n")[0] + "\n- …"


def _matches(phrase: str, text: str) -> list[Slots]:
    """Find a phrase. The slot `{key}` names a fact, and those are kept in lower case."""
    return [
        slots | {"key": " ".join(slots["key"].lower().split())} if "key" in slots else slots
        for slots in find_phrase(phrase, text)
    ]


def _has_what_it_needs(rule: Rule, slots: dict[str, str], prompt: Prompt) -> bool:
    if rule.needs == "fact":
        return slots.get("key") in prompt.facts
    if rule.needs == "picture":
        return bool(prompt.message.parts)
    if rule.needs == "delay":
        return delay_in(prompt.message.text) is not None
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
