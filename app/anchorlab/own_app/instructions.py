"""The steps of a scenario on a real app, as instructions to a person."""

from collections.abc import Iterable

from anchorlab.scenario import app_steps
from anchorlab.scenario.app_steps import SERVER
from anchorlab.scenario.format import Placed, Wait, expand
from anchorlab.scenario.yaml_io.writer import duration_text
from anchorlab.sim import actions
from anchorlab.sim.surface_kinds import surface_kind

_SENTENCES = {
    "launch": "Open the app on {device}.",
    "crash": "Kill the page's process on {device}.",
    "reload": "Reload {device}.",
    "quit": "Close {device}.",
    "type": "On {device}, type “{text}” and do not send it.",
    "say": "On {device}, send “{text}”.",
    "stop": "On {device}, press Stop.",
    "click": "On {device}, click “{control}”.",
    "press": "On {device}, press {key}.",
    "release": "Let the model go on.",
    "freeze": "Put {device} to sleep.",
    "thaw": "Wake {device}.",
    "cut": "Cut the network of {device}.",
    "heal": "Restore the network of {device}.",
    "stall": "Silence the open connections of {device}, and let new ones through.",
    "blackhole": "Silence every connection of {device}.",
    "hold": "Hold back all traffic of {device}.",
    "delay": "Delay the traffic of {device} by {by_ms} ms.",
    "throttle": "Limit {device} to {kbit_per_s} kbit/s.",
    "flap": "Cut the network of {device} for {down_ms} ms and restore it for {up_ms} ms, again and again.",
    "lose_answer": "Let the next message of {device} reach the server, and break the connection before its answer.",
}
_CHECKS = {
    ("reply", "whole"): "the message and its whole reply are there, once",
    ("reply", "stopped"): "the model's request has ended, and the reply is as it was at Stop",
    ("reply", "failed"): "the page says that the reply failed",
    ("thread", "whole"): "every turn is there, once",
    ("thread", "earlier"): "the earlier turns are there",
    ("thread", "own"): "no word of the other conversation is there",
    ("prompt", "whole"): "the model's prompt has every turn",
    ("prompt", "own"): "the model's prompt has no word of the other conversation",
    ("model_runs", 1): "the model ran once",
}


def device_title(name: str) -> str:
    kind = surface_kind(name)
    title, number = "phone" if kind == "web" else "laptop", name.removeprefix(kind).lstrip("-")
    return f"{title} {number}".rstrip()


def instructions(steps: Iterable[Placed]) -> list[str]:
    opened: set[str] = set()
    return list(filter(None, (_sentence(placed.step, opened) for placed in expand(steps))))


def _sentence(step: actions.Step, opened: set[str]) -> str:
    fields = {name: getattr(step, name) for name in step.__struct_fields__}
    name = fields.get("surface") or fields.get("link") or fields.get("node") or ""
    device = _the(name) if name and name != SERVER else ""
    match step:
        case Wait():
            return f"Wait {duration_text(step.for_ms)}." if step.for_ms else "Wait for the reply."
        case app_steps.Expect():
            wanted = ((each, fields[each]) for each in app_steps.CHECKS if fields[each] is not None)
            return f"On {device}, check that {', and that '.join(_check(*pair) for pair in wanted)}."
        case app_steps.Launch() | app_steps.Crash() if name == SERVER:
            return "Kill the server." if step.verb == "crash" else "Start the server again."
        case app_steps.Launch(like=str(first)):
            return f"On {device}, with the cookies and local storage of {_the(first)}, open the same address."
        case app_steps.Launch() if name in opened:
            return f"Open the page again on {device}."
        case app_steps.Launch():
            opened.add(name)
    sentence = _SENTENCES.get(step.verb, "").format(device=device, **fields)
    if isinstance(step, app_steps.Say) and step.hold_at:
        sentence += f" Hold the model at word {step.hold_at}."
    if isinstance(step, app_steps.Say) and step.fail_after is not None:
        sentence += f" Its stream is to break after word {step.fail_after}."
    return sentence


def _the(name: str) -> str:
    title = device_title(name)
    return title if " " in title else f"the {title}"


def _check(name: str, value: object) -> str:
    listed = ", ".join(f"“{text}”" for text in value) if isinstance(value, tuple) else f"“{value}”"
    return _CHECKS.get((name, value)) or f"its {name.replace('_', ' ')} is {listed}"
