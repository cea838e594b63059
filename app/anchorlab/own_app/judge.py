"""Compares what a device shows with an `expect`. A finding says only what was seen."""

from collections.abc import Iterator
from typing import NamedTuple

from anchorlab.own_app import controls
from anchorlab.own_app.app_under_test import Habits
from anchorlab.own_app.model.turns import squeezed
from anchorlab.own_app.participant import Exchange, Participant
from anchorlab.own_app.sightings import letters, sighting
from anchorlab.scenario.app_steps import Expect

_STOP_LAG_WORDS = 1  # a server may notice Stop only as the next word comes


class Problem(NamedTuple):
    sentence: str
    is_final: bool = False  # waiting cannot mend it
    is_excusable: bool = False  # a word to the user makes it `told`; nothing excuses what is doubled or misplaced
    missing_words: int = 0


def _places(places: list[int]) -> str:
    if len(places) == 1:
        return f"word {places[0]}"
    is_unbroken = places[-1] - places[0] == len(places) - 1
    return f"words {places[0]} to {places[-1]}" if is_unbroken else f"words {', '.join(map(str, places))}"


def _quoted(text: str) -> str:
    return f"“{text if len(text) <= 80 else text[:79] + '…'}”"


class Judge:
    def __init__(self, seen: Participant, everything: list[Exchange], habits: Habits, typed: dict[str, str]) -> None:
        """`typed` gives what was really typed for a step's text."""
        self._seen, self._habits, self._typed = seen, habits, typed
        self._others = [exchange for exchange in everything if exchange not in seen.conversation]

    def problem(self, expect: Expect) -> Problem | None:
        found = list(self._problems(expect))
        return next((problem for problem in found if problem.is_final), found[0] if found else None)

    def excuse(self, problem: Problem) -> str:
        """How the user was told, if what they wrote is still there; empty if they were not."""
        seen = self._seen
        if not problem.is_excusable or not seen.conversation:
            return ""
        last = seen.conversation[-1]
        if not (last.is_refused or seen.copies(last) or seen.has_draft_of(last)):
            return ""
        if notice := seen.notices and seen.notices.told(looks_busy=seen.page.looks_busy):
            return f"the page says {_quoted(notice)}"
        is_kept_back = seen.has_draft_of(last) and not last.turn.runs
        return "the page would not take the message" if last.is_refused or is_kept_back else ""

    def _problems(self, expect: Expect) -> Iterator[Problem]:
        conversation = self._seen.conversation
        if expect.thread == "own" and self._seen.crossed:
            yield Problem("Words of another conversation appeared in this one", is_final=True)
        if expect.thread in ("whole", "earlier"):
            yield from self._thread(conversation if expect.thread == "whole" else conversation[:-1])
        if expect.reply is not None:
            check = {"whole": self._whole, "stopped": self._stopped, "failed": self._failed}[expect.reply]
            yield from check(conversation[-1])
        if expect.model_runs is not None and (runs := conversation[-1].turn.repeats) != expect.model_runs:
            times = {0: "never ran", 1: "ran once", 2: "ran twice"}.get(runs, f"ran {runs} times")
            is_over = runs > expect.model_runs
            yield Problem(f"The model {times} for one message", is_final=is_over, is_excusable=not is_over)
        if expect.prompt is not None:
            yield from self._prompt(conversation, expect.prompt)
        yield from self._texts(expect)

    def _thread(self, exchanges: list[Exchange]) -> Iterator[Problem]:
        seen = self._seen
        gone = [each for each in exchanges if not seen.copies(each) and not seen.reply(each).words]
        if gone and len(gone) == len(exchanges):
            yield Problem("The thread was gone")
        elif gone:
            yield Problem(f"{len(gone)} of {len(exchanges)} turns had gone from the thread")
        for exchange in exchanges:
            if exchange.words_at_stop is None and exchange.turn.fail_after is None:
                yield from self._whole(exchange)

    def _message(self, exchange: Exchange) -> Iterator[Problem]:
        seen, copies, usual = self._seen, self._seen.copies(exchange), self._habits.message_copies
        if copies > max(1, usual):
            yield Problem(f"The message was in the thread {'twice' if copies == 2 else f'{copies} times'}")
        elif copies or not usual:
            return
        elif exchange.is_refused:
            yield Problem("The message could not be written", is_final=True, is_excusable=True)
        elif seen.has_draft_of(exchange) and not exchange.turn.runs:
            yield Problem("The message was still in the text box, unsent", is_excusable=True)
        elif seen.reply(exchange).words:
            yield Problem("The reply was there without its message")
        elif exchange.sender != seen.name:
            yield Problem(
                "The second device showed neither the message nor its reply", missing_words=len(exchange.turn.words)
            )
        elif seen.has_draft_of(exchange):
            yield Problem("The message was back in the text box, with no reply", is_excusable=True)
        elif exchange.turn.runs:
            yield Problem("The message and its reply were gone", missing_words=len(exchange.turn.words))
        else:
            yield Problem("The message was gone, and had never reached the model")

    def _whole(self, exchange: Exchange) -> Iterator[Problem]:
        shown, total = self._seen.reply(exchange), len(exchange.turn.words)
        if shown.doubled:
            what = "The reply was" if len(shown.doubled) == total else f"The reply had {_places(shown.doubled)}"
            yield Problem(f"{what} on the page more than once")
        yield from self._message(exchange)
        if not shown.is_in_order:
            yield Problem("The reply's words were out of order")
        if not shown.missing:
            return
        busy = ", and still looked busy" if self._seen.page.looks_busy else ""
        if not exchange.turn.runs:
            sentence = f"The message was on the page, but had not reached the model{busy}"
        elif not shown.words:
            sentence = f"None of the reply's {total} words was on the page{busy}"
        elif shown.missing[0] > shown.words:
            sentence = f"The reply stopped at word {shown.words} of {total}{busy}"
        else:
            sentence = f"The reply lacked {_places(shown.missing)} of {total}"
        yield Problem(sentence, is_excusable=True, missing_words=len(shown.missing) if exchange.turn.runs else 0)

    def _stopped(self, exchange: Exchange) -> Iterator[Problem]:
        shown, turn, at_stop = self._seen.reply(exchange), exchange.turn, exchange.words_at_stop or 0
        most = max(at_stop, turn.hold_at or 0) + _STOP_LAG_WORDS
        has_finished = any(run.ending == "finished" for run in turn.runs)
        if shown.words > most:
            yield Problem(f"The reply grew from {at_stop} to {shown.words} words after Stop", is_final=has_finished)
        if has_finished:
            yield Problem(f"The model's request went on after Stop, through all {len(turn.words)} words", is_final=True)
        if turn.is_running:
            yield Problem("The model's request was still open after Stop")
        yield from self._message(exchange)
        if shown.doubled:
            yield Problem(f"The stopped reply had {_places(shown.doubled)} on the page more than once")
        if shown.words < at_stop:
            yield Problem(f"{shown.words or 'None'} of the {at_stop} words written before Stop were kept")

    def _failed(self, exchange: Exchange) -> Iterator[Problem]:
        seen, notices = self._seen, self._seen.notices
        has_said_so = notices is not None and (notices.seen or notices.unfamiliar)
        if has_said_so and not (seen.copies(exchange) or seen.has_draft_of(exchange)) and self._habits.message_copies:
            yield Problem("The page showed an error, and the message was gone")
        elif not has_said_so and not seen.reply(exchange).is_whole:  # an app may ask again by itself
            looks = "still looked busy" if seen.page.looks_busy else "said nothing of it"
            yield Problem(f"The reply broke off at word {exchange.turn.fail_after}, and the page {looks}")

    def _prompt(self, conversation: list[Exchange], wanted: str) -> Iterator[Problem]:
        runs = conversation[-1].turn.runs
        if not runs:
            yield Problem("The message had not reached the model", is_excusable=True)
            return
        prompt = letters([run.prompt.text for run in runs])
        if wanted == "own":
            if any(letters(each.turn.message) in prompt or sighting(each.turn, prompt).words for each in self._others):
                yield Problem("The model's prompt held words of another conversation", is_final=True)
            return
        earlier = [each.turn for each in conversation[:-1]]
        lacking = [turn for turn in earlier if letters(turn.message) not in prompt or not sighting(turn, prompt).words]
        if lacking:
            yield Problem(f"The model's prompt lacked {len(lacking)} of {len(earlier)} earlier turns", is_final=True)

    def _texts(self, expect: Expect) -> Iterator[Problem]:
        page, text = self._seen.page, self._seen.text
        everything = squeezed(" ".join((*page.view.thread, *page.view.beside))).casefold()
        for wanted in expect.shows or ():
            if squeezed(wanted).casefold() not in everything:
                yield Problem(f"The page did not show {_quoted(wanted)}")
        for unwanted in expect.hides or ():
            if squeezed(unwanted).casefold() in everything:
                yield Problem(f"The page showed {_quoted(unwanted)}")
        listed, place = [letters(self._typed.get(each, each)) for each in expect.messages or ()], 0
        for message, wanted in zip(expect.messages or (), listed, strict=True):
            place = text.find(wanted, place) + len(wanted) if wanted in text[place:] else -1
            if place < 0:
                yield Problem(f"The thread {'had out of order' if wanted in text else 'lacked'} {_quoted(message)}")
                break
            if text.count(wanted) > sum(each.count(wanted) for each in listed):
                yield Problem(f"The thread had {_quoted(message)} {text.count(wanted)} times")
        if expect.draft is not None and page.view.draft != squeezed(self._typed.get(expect.draft, expect.draft)):
            yield Problem(f"The text box held {_quoted(page.view.draft)}" if page.view.draft else "The draft was gone")
        can_stop = controls.named_stop_control(page.view, page.idle_controls) is not None
        if expect.can_stop not in (None, can_stop):
            yield Problem(f"The page offered {'a' if can_stop else 'no'} Stop control")
