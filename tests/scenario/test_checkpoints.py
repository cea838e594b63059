from random import Random

from anchorlab.scenario.checkpoints import Checkpoints
from anchorlab.scenario.player import beat_ends
from anchorlab.scenario.yaml_io.reader import parse_scenario


def story(replies, caption="Beat"):
    beats = (
        f"  - caption: {caption} {number}\n  - wait: 20s\n"
        f"  - say: {{surface: web, text: Hi, reply: {reply}}}\n  - wait: settled\n"
        for number, reply in enumerate(replies)
    )
    return parse_scenario("steps:\n  - launch: web\n  - start: {surface: web, conversation: a}\n" + "".join(beats))


def reached(checkpoints, scenario, beat):
    *_slices, player = checkpoints.run_to(scenario, "story.yaml", beat_ends(scenario)[beat])
    return player


def test_after_any_edits_a_beat_ends_as_in_a_run_from_the_start():
    random, replies, kept = Random(0), ["Hello"] * 12, Checkpoints()
    for edit in range(25):
        replies[random.randrange(12)] = f"Edit {edit}"
        scenario, beat = story(replies, f"Caption {edit}"), random.randrange(12)
        resumed, fresh = reached(kept, scenario, beat), reached(Checkpoints(), scenario, beat)
        assert (resumed.runner.outcome(), resumed.cue) == (fresh.runner.outcome(), fresh.cue)


def test_an_edit_replays_only_the_steps_after_its_beats_long_wait(monkeypatch):
    kept, applied = Checkpoints(), []
    world = reached(kept, story(["Hello"] * 12), 11).runner.world
    apply = type(world).apply
    monkeypatch.setattr(type(world), "apply", lambda world, action: applied.append(action) or apply(world, action))
    reached(kept, story(["Hello"] * 11 + ["Edited"], "Another caption"), 11)
    assert [action.reply for action in applied] == ["Edited"]
