import pytest

from anchorlab.scenario.builtin_stories import STORIES, stories_in, story_after
from anchorlab.scenario.format import Caption, Expect, Screenshot, expand
from anchorlab.scenario.player import LATER_MS, Player
from anchorlab.scenario.runner import Runner, run_scenario
from anchorlab.scenario.yaml_io.reader import parse_scenario, read_scenario
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.cue import later_text, reading_ms

STORY = """
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip}
  - wait: settled
  - caption: Read this first.
  - focus: desktop
  - say: {surface: desktop, text: Hello there, reply: Hello to you}
  - wait: settled
  - wait: 3h
  - pause: Look around.
  - caption: The end.
"""
ALL_STORIES = sorted(path for path in STORIES.glob("*/*.yaml"))


def player_of(text=STORY, **options):
    return Player(Runner(parse_scenario(text)), **options)


def frames(player, frame_ms=20):
    """Each frame's cue and virtual time, until the story ends or waits."""
    seen = []
    while player.outcome is None and player.prompt is None:
        player.advance(frame_ms)
        seen.append((player.cue, player.runner.world.elapsed_ms))
    return seen


@pytest.mark.parametrize("frame_ms", [7, 1000])
@pytest.mark.parametrize("path", ALL_STORIES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_story_passes_with_the_trace_that_test_gets(path, frame_ms):
    scenario = read_scenario(path)
    player = Player(Runner(scenario))
    frames(player, frame_ms)
    assert player.outcome.passed, player.outcome.message
    assert player.outcome == run_scenario(scenario)


def test_both_languages_tell_the_same_checked_stories():
    def verbs(locale):
        return {
            path.name: [type(placed.step) for placed in expand(read_scenario(path).steps)]
            for path in stories_in(locale)
        }

    assert verbs("en") == verbs("zh")
    assert [name for name, kinds in verbs("en").items() if not {Caption, Expect, Screenshot} <= set(kinds)] == []


def test_each_naive_design_is_followed_by_the_anchored_one():
    naive = [path for path in stories_in("en") if read_scenario(path).violates]
    assert ["anchored" in read_scenario(story_after(path)).tags for path in naive] == [True, True]


def test_a_caption_runs_with_its_action_and_typing_holds_the_clock():
    seen = [(cue, at_ms) for cue, at_ms in frames(player_of()) if cue.caption == "Read this first."]
    held = [cue for cue, at_ms in seen if at_ms == seen[0][1]]
    assert held[0].focus == "desktop"
    assert sum(cue.typing is None for cue in held) * 20 < reading_ms("Read this first.") < len(seen) * 20
    drafts = list(dict.fromkeys(cue.typing.draft for cue in held if cue.typing))
    assert drafts[-11:] == ["Hello there"[:length] for length in range(1, 12)]
    assert {cue.tap.action.text for cue in held if cue.tap} == {"Hello there"}


def test_a_longer_reply_stays_longer_after_it_has_streamed():
    def stays_ms(reply):
        seen = frames(player_of(STORY.replace("Hello to you", reply)))
        replied_ms = max(at_ms for cue, at_ms in seen if cue.beat == 1 and at_ms < 10_000)
        return 20 * sum(at_ms == replied_ms for _cue, at_ms in seen)

    assert 500 < stays_ms("Hi") < stays_ms("Plenty of words " * 6) - 2000


@pytest.mark.parametrize("between", ["", "  - wait: settled\n", "  - caption: Here it comes\n"])
def test_a_device_is_never_seen_before_it_shows_the_conversation(between):
    arrival = f"  - launch: web\n{between}  - join: {{surface: web, conversation: trip}}\n  - wait: 2s\n"
    player, counts = player_of(STORY + arrival), set()
    while player.outcome is None:
        player.advance(7)
        if player.runner.world.is_running("web") and "web" not in player.cue.arriving:
            thread = player.runner.world.surfaces["web"].client.thread
            counts.add(thread and len(thread.messages))
    assert counts == {2}


def test_the_avatar_finishes_its_sentence_while_the_clock_is_held():
    player = player_of(STORY.replace("desktop", "avatar").replace("Hello to you", "One sentence. " * 9))
    spoken_ms, held_at_ms = [], None
    while not player.cue.later_ms:
        player.advance(20)
        if player.runner.world.elapsed_ms == held_at_ms and player.avatars["avatar"].speech:
            spoken_ms.append(player.avatars["avatar"].left_ms)
        held_at_ms = player.runner.world.elapsed_ms
    assert spoken_ms[0] > 5000 and spoken_ms[-1] == 0


def test_a_beat_does_not_wait_for_the_speech_of_an_avatar_that_has_crashed():
    story = STORY.replace("desktop", "avatar").replace("Hello to you", "One sentence. " * 30).split("  - wait: 3h")[0]
    assert len(frames(player_of(story + "  - crash: avatar\n"))) * 20 < len(frames(player_of(story))) * 20 - 5000


def test_a_long_wait_passes_briefly():
    later = [cue for cue, _at_ms in frames(player_of()) if cue.later_ms]
    assert len(later) * 20 == pytest.approx(LATER_MS, abs=40)
    assert later_text(later[0].later_ms, Look()) == "3 hours later"


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(10, "10 seconds"), (60, "1 minute"), (90, "90 seconds"), (5400, "90 minutes"), (86_400, "1 day")],
)
def test_a_wait_is_named_in_a_unit_that_fits(seconds, text):
    assert later_text(seconds * 1000, Look()) == f"{text} later"


def test_a_pause_waits_only_for_a_person():
    player = player_of(attended=True)
    frames(player)
    place = player.runner.index, player.runner.world.elapsed_ms
    player.advance(60_000)
    assert (player.prompt, player.runner.index, player.runner.world.elapsed_ms) == ("Look around.", *place)
    player.go_on()
    frames(player)
    assert player.outcome.passed


def test_going_on_hurries_to_the_end_of_the_beat():
    player = player_of(attended=True)
    while player.cue.typing is None:
        player.advance(20)
    player.go_on()
    assert len(frames(player)) < 15
    assert (player.prompt, player.cue.typing, player.cue.tap) == ("Look around.", None, None)
    player.go_on()
    frames(player)
    assert player.outcome == run_scenario(parse_scenario(STORY))


def test_a_failing_check_ends_the_story_at_its_line():
    player = player_of(STORY + "  - expect: {surface: desktop, count: 9}\n  - caption: Never shown.\n")
    frames(player)
    assert (player.outcome.failure, player.outcome.line, player.cue.caption) == ("expect", 13, "The end.")
