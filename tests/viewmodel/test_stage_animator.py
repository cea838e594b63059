from itertools import groupby

from anchorlab.scenario.player import Player
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.yaml_io.reader import parse_scenario
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.animator import AT_REST_MS, Animator
from anchorlab.viewmodel.stories.layout import WIDE

OPENING = """\
steps:
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - join: {surface: web, conversation: trip}
  - wait: 3s
  - caption: Now
"""


def slides(steps):
    """Those after the opening."""
    player, animator, seen = Player(Runner(parse_scenario(OPENING + steps))), Animator(WIDE), []
    while player.advance(20) or player.outcome is None:
        world = player.runner.world
        slide = animator.advance(world, Look(audience=True), "", player.cue, world.surfaces, 20)
        if player.cue.beat:
            seen.append(slide)
    return seen


def changes(values):
    return [value for value, _repeats in groupby(values)]


def test_a_message_travels_in_from_its_device_and_then_out_to_the_others():
    seen = slides("  - say: {surface: web, text: Hi, reply: Hello}\n  - wait: settled\n")
    journeys = changes({(pulse.surface, pulse.inwards) for pulse in slide.pulses} for slide in seen)
    first, *later = filter(None, journeys)
    assert first == {("web", True)}
    assert ("desktop", False) in set().union(*later)
    assert [hub.text for hub in seen[-1].hubs] == ["Trip · one conversation"]


def test_the_thread_breaks_at_a_fault_carries_nothing_and_mends():
    seen = slides("  - cut: web\n  - say: {surface: web, text: Hi}\n  - wait: 2s\n  - heal: web\n  - wait: 8s\n")
    states = [slide.strands["web"].cause if slide.strands["web"].broken else "" for slide in seen]
    assert changes(states) == ["", "Offline", "Reconnecting", ""]
    assert not any(slide.pulses for slide in seen if slide.strands["web"].broken)
    assert not any(slide.strands["desktop"].broken for slide in seen)


def test_separate_conversations_have_separate_threads_and_colours():
    last = slides("  - start: {surface: web, conversation: work, title: Work}\n  - wait: 2s\n")[-1]
    assert [(hub.text, hub.tone) for hub in last.hubs] == [("Trip", "anchor-0"), ("Work", "anchor-1")]


def test_a_still_of_a_crashed_device_has_its_broken_thread():
    runner = Runner(parse_scenario(OPENING + "  - crash: web\n"))
    runner.run()
    slide = Animator(WIDE).advance(runner.world, Look(), "", Player(runner).cue, runner.world.surfaces, AT_REST_MS)
    assert (slide.strands["web"].broken, slide.strands["web"].cause, len(slide.hubs)) == (1, "Crashed", 1)
