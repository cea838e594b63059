"""Steps and headers that are well formed, and still cannot mean anything."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from functools import cache

from anchorlab.agents.reply import CardItem
from anchorlab.protocol import limits
from anchorlab.protocol.content import Content, Tool
from anchorlab.scenario.absent_surfaces import absent_surfaces
from anchorlab.scenario.format import OF_A_CONVERSATION, OF_A_SURFACE, Expect, Placed, Screenshot, Wait, expand
from anchorlab.sim.actions import Step
from anchorlab.sim.setup import HISTORY_TURNS, History

_FILE_NAME = re.compile(r"""(?![. ])[^\x00-\x1f/\\:*?"<>|]{1,100}""")
_SLIP = 0.75  # how alike a mistyped word is to the one that was meant
_MOST_WORDS = 10_000


def mistake_in(step: Step) -> str:
    if isinstance(step, Wait):
        if sum(way is not None for way in (step.for_ms, step.until, step.event, step.ticks)) != 1:
            return "`wait` takes one of: a duration, settled, spoken, or {event: ...}"
        if step.event is None and (step.surface or step.count != 1):
            return "`count` and `surface` go with `event`"
    elif isinstance(step, Expect):
        checks = [name for name in (*OF_A_SURFACE, *OF_A_CONVERSATION) if getattr(step, name) is not None]
        if step.surface is None and (step.conversation is None or (checks and checks[0] in OF_A_SURFACE)):
            return "this `expect` needs a `surface`" + ("" if step.conversation else " or a `conversation`")
        if not checks and (step.surface is None or step.conversation is None):
            return "this `expect` checks nothing"
    elif isinstance(step, Screenshot) and not _FILE_NAME.fullmatch(step.name):
        return (
            f'`{step.name[:80]}` cannot name a screenshot: use up to 100 characters, with no path and none of :*?"<>|'
        )
    return ""


def mistake_in_part(item: Content) -> str:
    if isinstance(item, Tool):
        if not item.name.strip() or len(item.name) > limits.NAME_CHARACTERS:
            return f"a tool's name has 1 to {limits.NAME_CHARACTERS} characters"
        if item.result and item.fails is not None:
            return "a tool has a `result` or `fails`, not both"
    elif item == CardItem():
        return "a card needs a `title`, `lines` or a `picture`"
    return ""


def mistakes_in_history(threads: tuple[History, ...], agents: Collection[str]) -> Iterator[str]:
    if sum(thread.turns + len(thread.messages) // 2 for thread in threads) > HISTORY_TURNS:
        yield f"`history` is past the limit of {HISTORY_TURNS:,} turns"
    if len({(thread.agent, thread.conversation) for thread in threads}) < len(threads):
        yield "`history` names a conversation twice"
    for thread in threads:
        if thread.agent not in agents:
            yield f"there is no agent `{thread.agent[:80]}`. It is one of: {', '.join(agents)}."
        if not thread.conversation.strip() or len(thread.conversation) > limits.NAME_CHARACTERS:
            yield f"a conversation's name has 1 to {limits.NAME_CHARACTERS} characters"
        if any(len(text) > limits.MESSAGE_CHARACTERS for text in thread.messages):
            yield f"a message is past the limit of {limits.MESSAGE_CHARACTERS:,} characters"


def repeated_screenshots(steps: tuple[Placed, ...]) -> Iterator[tuple[int, str]]:
    """Find screenshot names that are used twice. Letter case is ignored, as some file systems ignore it."""
    lines: dict[str, int] = {}
    reported: set[int] = set()
    for placed in expand(steps):
        if isinstance(placed.step, Screenshot):
            name = placed.step.name
            if name.casefold() in lines and placed.line not in reported:
                reported.add(placed.line)
                yield (
                    placed.line,
                    f"the screenshot name `{name}` is repeated; it is on line {lines[name.casefold()]} too",
                )
            lines[name.casefold()] = placed.line


def unlaunched(steps: tuple[Placed, ...], unread: list[str]) -> Iterator[tuple[int, str]]:
    """Steps on absent surfaces, but for those that an unreadable step seems meant to launch: that is one mistake."""
    words = re.findall(r"[\w-]*\w", " ".join(unread).lower())[:_MOST_WORDS]
    verbs_at = (at for at, word in enumerate(words) if get_close_matches(word, ("launch", "connect"), 1, _SLIP))
    meant = {name for at in verbs_at for name in words[at + 1 : at + 3]}
    was_meant = cache(lambda surface: get_close_matches(surface, meant, 1, _SLIP))
    return ((line, cause) for line, surface, cause in absent_surfaces(steps) if not was_meant(surface))
