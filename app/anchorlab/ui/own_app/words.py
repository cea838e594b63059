"""What the lab's windows call the parts of a real app, and how they show them on the map."""

from anchorlab.own_app.participant import Participant
from anchorlab.own_app.results import Verdict
from anchorlab.own_app.run import AppRun
from anchorlab.own_app.scorecard import TONES
from anchorlab.sim.surface_kinds import surface_kind
from anchorlab.viewmodel.control_room.map import LinkView, MapView, NodeView
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.verbs import VERBS
from anchorlab.viewmodel.view import Badge

# The map's middle and right-hand nodes.
SERVER_NODE, MODEL_NODE = "runtime", "realm"


def device_title(name: str, look: Look) -> str:
    _ = look.gettext
    kind = surface_kind(name)
    return f"{_('Phone') if kind == 'web' else _('Laptop')} {name.removeprefix(kind).lstrip('-')}".rstrip()


def lane_title(lane: str, device: str, look: Look) -> str:
    _ = look.gettext
    title = {"model": _("Model"), "server": _("Server"), "network": _("Network"), "page": _("Page")}[lane]
    return f"{device_title(device, look)} · {title}" if device else title


def verb_badge(verb: str, look: Look) -> Badge:
    """A button's words. The verbs that the simulator has too are worded as they are there."""
    _ = look.gettext
    own = {
        "reload": Badge(_("Reload"), icon="retry"),
        "stall": Badge(_("Stall"), tooltip=_("Open connections go silent. New ones work.")),
        "throttle": Badge(_("Slow"), tooltip=_("Limit the link to 50 kbit/s.")),
        "flap": Badge(_("Flap"), tooltip=_("Cut and restore the link, again and again.")),
        "lose_answer": Badge(_("Lose an answer"), tooltip=_("The next message arrives, and its answer is lost.")),
        "release": Badge(_("Release"), icon="play", tooltip=_("Let the model go on.")),
    }
    if verb in own:
        return own[verb]
    row = VERBS[verb]
    return Badge(_(row.label), icon="" if row.group == "link" else row.icon, tooltip=_(row.hint) if row.hint else "")


def verdict_badge(verdict: Verdict, look: Look) -> Badge:
    _ = look.gettext
    words = {"held": _("Held up"), "told": _("Told the user"), "broke": _("Broke"), "not-tried": _("Not tried")}
    return Badge(
        words[verdict], TONES[verdict], {"held": "check", "told": "warning", "broke": "close"}.get(verdict, "")
    )


def map_view(run: AppRun, look: Look) -> MapView:
    _ = look.gettext
    is_up = run.app.is_server_running
    server = NodeView(
        SERVER_NODE, _("Your server"), _("running") if is_up else _("crashed"), "ok" if is_up else "fault"
    )
    devices = tuple(_device(device, look) for device in run.devices.values())
    return MapView(devices, server, _model(run, look), (), "")


def _device(device: Participant, look: Look) -> NodeView:
    _ = look.gettext
    faults = ", ".join(verb_badge(verb, look).text for verb in device.faults.active)
    tone = "fault" if device.faults.is_blocked else "pending" if faults else "ok"
    line = _("crashed") if device.is_crashed else _("frozen") if device.is_asleep else faults or _("running")
    link = LinkView(tone, not device.faults.is_blocked, "bolt" if faults else "")
    icon = "web" if surface_kind(device.name) == "web" else "desktop"
    return NodeView(
        device.name, device_title(device.name, look), line, "fault" if device.is_crashed else tone, link, icon
    )


def _model(run: AppRun, look: Look) -> NodeView:
    _ = look.gettext
    turn = next((each.turn for each in run.exchanges if each.turn.is_running), None)
    if run.app.app.own_model:
        line, tone = _("the app's own"), "muted"
    elif turn is None:
        line, tone = _("stand-in"), "ok"
    else:
        line, tone = _("word {number}").format(number=turn.runs[-1].written), "pending" if turn.is_held else "accent"
    return NodeView(MODEL_NODE, _("Model"), line, tone, LinkView(tone, tone != "muted"), "spark")
