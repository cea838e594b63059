"""Steps and headers that are well formed, and still cannot mean anything."""

import re
from collections.abc import Collection, Iterator

from anchorlab.protocol import limits
from anchorlab.scenario.format import OF_A_CONVERSATION, OF_A_SURFACE, Expect, Placed, Screenshot, Wait, expand
from anchorlab.sim.actions import Step
from anchorlab.sim.setup import HISTORY_TURNS, History

_FILE_NAME = re.compile(r"""(?![. ])[^\x00-\x1f/\\:*?"<>|]{1,100}""")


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
    """Some file systems ignore letter case, so this does too."""
    lines: dict[str, int] = {}
    for placed in expand(steps):
        if isinstance(placed.step, Screenshot):
            name = placed.step.name
            if name.casefold() in lines:
                yield (
                    placed.line,
                    f"the screenshot name `{name}` is repeated; it is on line {lines[name.casefold()]} too",
                )
            lines[name.casefold()] = placed.line
