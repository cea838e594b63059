"""Whether a page has told its user that something went wrong."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from anchorlab.own_app.device import PageView

_FAILURE = re.compile(
    r"\b(error|fail(ed|ure)?|went wrong|not (sent|delivered)|interrupted|incomplete|terminated|timed out|"
    r"broke off|cut (off|short))\b|\w+Error\b|错误|失败|中断|出错",
    re.IGNORECASE,
)
_TROUBLE = re.compile(
    r"\b(offline|disconnected|reconnect\w*|connection (lost|closed)|lost (the )?connection|no connection|unable to|"
    r"could(n.t| not)|can(.t|not) (reach|connect|send)|unavailable|try again|retry)\b|离线|断开|重试|无法|重新连接",
    re.IGNORECASE,
)
_PASSING = re.compile(r"offline|reconnect|retrying|离线|重新连接", re.IGNORECASE)
_SENTENCE = re.compile(r"[^\W\d]+( [^\W\d]+){2}|[\u3040-\u9fff]{5}")


def _outline(line: str) -> str:
    return re.sub(r"\d+", "", line)


def outlines(lines: Iterable[str]) -> set[str]:
    """Return the lines without their numbers, since timers and counters change with nothing wrong."""
    return {_outline(line) for line in lines}


class Notices:
    """The error text that one page has shown since `before`, when all was well."""

    def __init__(self, before: PageView, usual: Collection[str], pop_ups: list[str]) -> None:
        self._before = Counter(map(_outline, (*before.thread, *before.beside)))
        self._usual, self._pop_ups, self._earlier_pop_ups = usual, pop_ups, len(pop_ups)
        self.showing: list[str] = []
        self.seen: list[str] = []
        self.unfamiliar: list[str] = []  # new sentences in the thread, whatever they say and however they look

    def update(self, view: PageView, is_said: re.Pattern[str]) -> None:
        """Look for new error text on the page.

        `is_said` finds the lab's own messages and replies, which are no notices.
        """
        lines = [line for line in (*view.thread, *view.beside) if not is_said.fullmatch(line)]
        added = Counter(map(_outline, lines)) - self._before
        new = [is_said.sub("", line).strip() for line in lines if self._is_new(line, added)]
        alerts = [is_said.sub("", line).strip() for line in view.alerts]
        showing = (
            line
            for line in new
            if _FAILURE.search(line)
            or _TROUBLE.search(line)
            or any(re.search(r"[^\W\d]{2}", alert) and alert in line for alert in alerts)
        )
        self.showing = list(dict.fromkeys([*showing, *self._pop_ups[self._earlier_pop_ups :]]))
        self.seen = list(dict.fromkeys([*self.seen, *self.showing]))
        in_thread = (is_said.sub("", line).strip() for line in view.thread if self._is_new(line, added))
        self.unfamiliar = [line for line in in_thread if _SENTENCE.search(line) and not _is_time(line)]

    def told(self, *, looks_busy: bool) -> str:
        """What tells the user now. A toast that has gone counts; "Reconnecting…" that has gone says all is well."""
        gone = [line for line in self.seen if _FAILURE.search(line) and not _PASSING.search(line) and not looks_busy]
        return max(self.showing or gone, key=len, default="")

    def _is_new(self, line: str, added: Counter[str]) -> bool:
        return added[_outline(line)] > 0 and _outline(line) not in self._usual


def _is_time(line: str) -> bool:
    return bool(re.search(r"\b(ago|just now|today|thought for)\b", line, re.IGNORECASE))
