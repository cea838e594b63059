"""The editor's words for happenings, devices and what is wrong with a step."""

from anchorlab.scenario.format import AnyStep
from anchorlab.scenario.save.instructions import sentence_of
from anchorlab.scenario.story.beats import Beat, Happening, Story, is_long_wait
from anchorlab.scenario.story.completion import Problem, device_of
from anchorlab.scenario.story.edits import Kind
from anchorlab.sim import actions
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.cue import later_text
from anchorlab.viewmodel.surface_labels import dotted, surface_title


def device_label(story: Story, device: str, look: Look) -> str:
    return story.header.devices.get(device) or surface_title(device, look)


def kind_labels(look: Look) -> dict[Kind, str]:
    _ = look.gettext
    return {
        "message": _("Send a message"),
        "continue": _("Continue on…"),
        "speech": _("Speak"),
        "time": _("Time passes"),
        "follow-up": _("A follow-up"),
        "offline": _("Lose the network"),
        "conversation": _("New conversation"),
        "crash": _("Crash a device"),
        "lock": _("Lock a device"),
        "stop": _("Stop the answer"),
        "approve": _("Approve"),
        "decline": _("Decline"),
        "online": _("Back online"),
        "restart": _("Restart a device"),
        "unlock": _("Unlock a device"),
    }


def verb_label(step: AnyStep, look: Look) -> str:
    """What follows the device's name on a card. Empty for a step that the editor has no card for."""
    _ = look.gettext
    if device_of(step) is None:
        return ""
    if isinstance(step, actions.Say):
        return _("speaks") if step.spoken else _("sends a message")
    labels: dict[type, str] = {
        actions.Start: _("begins a conversation"),
        actions.Join: _("continues the conversation"),
        actions.Approve: _("approves"),
        actions.Decline: _("declines"),
        actions.Stop: _("stops the answer"),
        actions.Lock: _("is locked"),
        actions.Unlock: _("is unlocked"),
        actions.Cut: _("loses the network"),
        actions.Heal: _("is back online"),
        actions.Crash: _("crashes"),
        actions.Launch: _("starts up"),
    }
    return labels.get(type(step), "")


def step_sentence(story: Story, step: AnyStep, look: Look) -> str:
    return sentence_of(step, look, {start.chosen: start.title or start.conversation for start in story.conversations})


def problem_text(happening: Happening, problem: Problem | None, look: Look) -> str:
    _ = look.gettext
    texts: dict[Problem | None, str] = {
        "unasked": _("Skipped: nothing is being asked on this device. Add “Ask first” to an answer before it."),
        "fails": _("Skipped: this cannot happen at this point of the story."),
    }
    if problem == "needless" and isinstance(happening.step, actions.Start):
        return _("An earlier beat has begun this conversation, so the device joins it.")
    return texts.get(problem, "")


def beat_summary(story: Story, beat: Beat, look: Look) -> str:
    _ = look.gettext
    if beat.caption.card:
        return _("Title card") if beat.caption.card == "title" else _("End card")
    steps = [happening.step for happening in beat.happenings]
    later_ms = sum(step.for_ms or 0 for step in steps if is_long_wait(step))
    devices = dict.fromkeys(device_label(story, device, look) for step in steps if (device := device_of(step)))
    return dotted(later_text(later_ms, look) if later_ms else "", ", ".join(devices))


def emotion_labels(look: Look) -> dict[str, str]:
    _ = look.gettext
    return {
        "happy": _("Happy"),
        "excited": _("Excited"),
        "celebrating": _("Celebrating"),
        "greet": _("Greeting"),
        "agree": _("Agreeing"),
        "surprised": _("Surprised"),
        "confused": _("Confused"),
        "worried": _("Worried"),
        "sad": _("Sad"),
    }
