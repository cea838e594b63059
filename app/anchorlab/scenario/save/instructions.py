"""Steps as instructions to a person."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from anchorlab.agents.reply import CardItem, PictureItem, ReplyItem
from anchorlab.protocol.content import Tool
from anchorlab.protocol.values import Key
from anchorlab.scenario.format import (
    OF_A_CONVERSATION,
    OF_A_SURFACE,
    AnyStep,
    Caption,
    Expect,
    Focus,
    Pause,
    Repeat,
    Screenshot,
    Wait,
)
from anchorlab.scenario.yaml_io.writer import duration_text
from anchorlab.sim import actions
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.recording.check_fields import field_label, value_text
from anchorlab.viewmodel.surface_labels import surface_title
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.verbs import VERBS

_STREAMED = (actions.ModelChunk, actions.Transmit)
_NOTHING_TO_DO = (Caption, Focus, Screenshot, Repeat)


def numbered_steps(steps: Iterable[AnyStep], look: Look, titles: Mapping[Key, str]) -> list[str]:
    to_do = [step for step in _streams_joined(steps) if not isinstance(step, _NOTHING_TO_DO)]
    folded, set_up = _set_up(to_do, look, titles)
    sentences = filter(None, (set_up, *(sentence_of(step, look, titles) for step in to_do[folded:])))
    return [f"{number}. {sentence}" for number, sentence in enumerate(sentences, 1)]


def _set_up(steps: Sequence[AnyStep], look: Look, titles: Mapping[Key, str]) -> tuple[int, str]:
    """How many of the first steps only open surfaces in one conversation, and one sentence for them all."""
    _ = look.gettext
    launched, chosen = list[str](), dict[str, actions.Choose]()
    folded, surfaces, first = 0, launched, None
    for count, step in enumerate(steps, 1):
        if isinstance(step, actions.Launch):
            launched.append(step.node)
        elif isinstance(step, actions.Choose) and step.surface not in chosen:
            if any(other.chosen != step.chosen for other in chosen.values()):
                break
            chosen[step.surface] = step
        elif not (isinstance(step, Wait) and step.until == "settled"):
            break
        if len(chosen) in (0, len(launched)):
            folded, surfaces, first = count, list(launched), next(iter(chosen.values()), None)
    if folded < 2 or not surfaces:
        return 0, ""
    words = _("Launch {surfaces}.")
    if first is not None:
        is_new = isinstance(first, actions.Start)
        words = _("Open {surfaces} in a new conversation, “{title}”.") if is_new else _("Open {surfaces} in “{title}”.")
    title = one_line(titles.get(first.chosen) or getattr(first, "title", "") or first.conversation) if first else ""
    return folded, words.format(surfaces=", ".join(surface_title(name, look) for name in surfaces), title=title)


def _streams_joined(steps: Iterable[AnyStep]) -> Iterator[AnyStep]:
    """The first piece of a model's answer, or of a program's frames, stands for the rest."""
    source, waits = None, list[AnyStep]()
    for step in steps:
        if isinstance(step, Wait):
            waits.append(step)
            continue
        last, source = (
            source,
            getattr(step, "turn_id", getattr(step, "surface", "")) if isinstance(step, _STREAMED) else None,
        )
        if source is None or source != last:
            yield from (*waits, step)
        waits = []
    yield from waits


def sentence_of(step: AnyStep, look: Look, titles: Mapping[Key, str]) -> str:
    """One step in plain words. `titles` names the conversations."""
    _ = look.gettext
    fields: dict[str, Any] = {name: getattr(step, name) for name in step.__struct_fields__}
    fields |= {name: one_line(value) for name, value in fields.items() if isinstance(value, str)}
    for name in {"surface", "node", "link"} & fields.keys():
        fields[name] = _("the runtime") if fields[name] == "runtime" else surface_title(fields[name] or "", look)
    if conversation := getattr(step, "conversation", None):
        fields["conversation"] = one_line(titles.get((fields["agent"], conversation), conversation))
    match step:
        case Wait():
            return _wait(step, look).format(**fields, duration=duration_text(step.for_ms or 0))
        case Expect():
            return _check(step, fields, look)
        case Caption() | Pause():
            return one_line(step.text, 1_000)
        case Focus(window="all"):
            return _("Show every window.")
        case Focus():
            fields["window"] = _("Control room") if step.window == "lab" else surface_title(step.window, look)
        case actions.Delay():
            fields |= {"by": duration_text(step.by_ms), "jitter": duration_text(step.jitter_ms)}
        case actions.Say(reply=tuple(items)):
            fields["reply"] = " ".join(_item_words(item, look) for item in items)
    if isinstance(step, actions.Say) and step.follow_up:
        fields |= {"after": duration_text(step.follow_up.after), "later": one_line(step.follow_up.text)}
    sentence = _variant(step, look) or _(VERBS[step.verb].sentence)
    return " ".join(filter(None, (sentence, _addition(step, look), _follow_up(step, look)))).format(**fields)


def _wait(wait: Wait, look: Look) -> str:
    _ = look.gettext
    if wait.for_ms is not None:
        return _(VERBS["wait"].sentence)
    if wait.ticks is not None:
        return _("With the lab paused, let {ticks} more of its timers run.")
    if wait.until is not None:
        return _("Wait until all is quiet.") if wait.until == "settled" else _("Wait until the speech ends.")
    if wait.event == "turn.text_delta":
        if wait.surface:
            return _("Wait until {surface} shows {count} more of the reply's words.")
        return _("Wait until {count} more of the reply's words are written.")
    moments = {
        "turn.accepted": _("Wait until the message is accepted."),
        "turn.started": _("Wait until the agent starts on it."),
        "turn.reasoning_delta": _("Wait until the agent is thinking, before any of its reply."),
        "turn.completed": _("Wait until the reply is complete."),
        "turn.part_added": _("Wait until a picture, a card or a tool appears."),
        "turn.call_updated": _("Wait until a tool moves on."),
        "turn.failed": _("Wait until the reply fails."),
        "turn.interrupted": _("Wait until the reply is interrupted."),
        "chat.message_stored": _("Wait until a message shows as stored."),
    }
    if wait.event in moments and (wait.count == 1 or wait.event == "turn.reasoning_delta"):
        return moments[wait.event]
    return _("Wait until {event} ×{count} reaches {surface}.") if wait.surface else _("Wait for {event} ×{count}.")


def _check(expect: Expect, fields: dict[str, Any], look: Look) -> str:
    _ = look.gettext
    shown_conversation = () if expect.surface is None else ("conversation",)
    names = (*shown_conversation, *OF_A_SURFACE, *OF_A_CONVERSATION)
    values = {name: value for name in names if (value := getattr(expect, name)) is not None}
    found = "; ".join(f"{field_label(name, look)}: {value_text(name, value, look)}" for name, value in values.items())
    subject = fields["surface"] or f"“{fields['conversation']}”"
    return _("Check {subject}. {found}").format(subject=subject, found=found)


def _variant(step: AnyStep, look: Look) -> str:
    _ = look.gettext
    match step:
        case actions.Type(text=""):
            return _("On {surface}, clear the message box.")
        case actions.Say(attach=attach) if attach:
            with_text = _("On {surface}, attach a picture and send “{text}”.")
            return with_text if step.text else _("On {surface}, send a picture.")
        case actions.Say(spoken=True):
            return _("On {surface}, say “{text}” aloud.")
        case actions.Start(untitled=True):
            return _("On {surface}, press New conversation.")
        case actions.Search(text=""):
            return _("On {surface}, clear the search.")
        case actions.Rename(conversation=named) if named:
            return _("On {surface}, rename “{conversation}” to “{title}”.")
        case actions.Delete(conversation=named) if named:
            return _("On {surface}, delete “{conversation}”.")
        case actions.Resolve(keep="remote"):
            return _("On {surface}, settle the conflict on “{key}” with Keep remote.")
        case actions.Dismiss(edit=True):
            return _("On {surface}, edit the refused message “{text}”.")
        case actions.UseModel(model=""):
            return _("Go back to the scripted agent.")
    return ""


def _addition(step: AnyStep, look: Look) -> str:
    _ = look.gettext
    match step:
        case actions.Say(fail_after=int()):
            return _("The model breaks after {fail_after} of its words.")
        case actions.Say(reply=str() | tuple()):
            return _("The agent answers: {reply}")
        case actions.Blackhole(direction="to-runtime") | actions.Hold(direction="to-runtime"):
            return _("Only towards the runtime.")
        case actions.Blackhole(direction="from-runtime") | actions.Hold(direction="from-runtime"):
            return _("Only from the runtime.")
        case actions.Delay() if step.jitter_ms:
            return _("Add {jitter} of jitter.")
    return ""


def _follow_up(step: AnyStep, look: Look) -> str:
    _ = look.gettext
    return _("After {after} it follows up: {later}") if isinstance(step, actions.Say) and step.follow_up else ""


def _item_words(item: ReplyItem, look: Look) -> str:
    _ = look.gettext
    match item:
        case PictureItem():
            return _("[a picture]")
        case CardItem():
            return _("[the card “{title}”]").format(title=one_line(item.title))
        case Tool(ask=""):
            return _("[uses {tool}]").format(tool=one_line(item.name))
        case Tool():
            return _("[asks “{question}”, to use {tool}]").format(question=one_line(item.ask), tool=one_line(item.name))
    return one_line(item)
