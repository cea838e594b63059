"""Whatever passes `test` can be saved, reopened, played and filmed, and is the same run each time.

SCHEDULE_SEEDS=200 runs more seeds than the usual few.
"""

import os
from contextlib import closing
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace
from tests.helpers.scenarios import ROOT

from anchorlab.export.frames import frame_durations
from anchorlab.scenario.explore.schedules import Schedule
from anchorlab.scenario.format import Caption, Focus, Pause, place
from anchorlab.scenario.player import Player, surfaces_of
from anchorlab.scenario.save.bug_report import make_report
from anchorlab.scenario.save.bundle import bundle_bytes, open_runner
from anchorlab.scenario.timetravel.run_snapshot import snapshot_of
from anchorlab.scenario.yaml_io.writer import write_scenario
from anchorlab.ui.stories.stage.renderer import FrameRenderer
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.formats import ExportOptions
from anchorlab.viewmodel.stories.layout import ASPECTS

SEEDS = range(int(os.environ.get("SCHEDULE_SEEDS", "2")))


def story_from(seed, folder):
    """An explorer's schedule with captions, cards, pauses and focus strewn in, as a file."""
    schedule, random = Schedule(seed), Random(seed)
    schedule.run()
    steps = [placed.step for placed in schedule.scenario.steps]
    windows = [*surfaces_of(schedule.scenario), "all", "lab"]
    for _ in range(8):
        caption = Caption(random.choice(("", "Look", "看这里 " * 40)), card=random.choice((None, None, None, "title")))
        extra = random.choice((caption, caption, Pause("Wait"), Focus(random.choice(windows))))
        steps.insert(random.randrange(len(steps) + 1), extra)
    header = {"audience": random.random() < 0.5, "locale": random.choice(("en", "zh"))}
    write_scenario(replace(schedule.scenario, steps=place(steps), **header), folder / "story.yaml")
    return folder / "story.yaml"


def film(path, random, rate):
    player, options = Player(open_runner(path)), ExportOptions(random.choice(list(ASPECTS)))
    look = Look(random.choice(("dark", "light")), audience=random.random() < 0.5)
    alone = random.choice(("", "", "", *surfaces_of(player.runner.scenario)[:1]))
    with closing(FrameRenderer(player, look, options.canvas, options.canvas.width // 3, alone)) as renderer:
        pictures = [renderer.picture(ms).cacheKey() for ms in frame_durations(player, rate, options)]
    assert len(set(pictures)) > 1
    return player.outcome


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_story_is_filmed_as_it_tests(qapp, tmp_path, seed):
    path = story_from(seed, tmp_path)
    assert film(path, Random(seed), 1) == open_runner(path).run()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_story_is_presented_as_it_tests_and_its_report_reopens(designer, seed):
    path, stories, outcomes = story_from(seed, designer.folder), designer.story_controller, []
    stories.finished.connect(outcomes.append)
    stories.play(path)
    stories.present()
    designer.lab.session.speed = 30
    while designer.until(lambda: stories.playback.is_waiting) or not outcomes:
        designer.press("Space")
    assert outcomes == [open_runner(path).run()]
    designer.lab.session.paused = True
    report = make_report(snapshot_of(designer.lab.run.recording), Look())
    (saved := designer.folder / "run.bug.zip").write_bytes(bundle_bytes(report.bundle, "", {}))
    player = Player(open_runner(saved))
    for _ in frame_durations(player, 2, ExportOptions()):
        pass
    assert (report.bundle.manifest.verified, player.outcome) == (True, open_runner(saved).run())


def test_a_surface_may_crash_right_after_typing(qapp):
    assert film(ROOT / "tests/scenarios/core/avatar-crash.yaml", Random(0), 10).passed


def test_painting_only_what_changed_gives_the_picture_of_painting_it_all(qapp):
    player, options = Player(open_runner(ROOT / "resources/stories/en/12-booked-once.yaml")), ExportOptions()
    with closing(FrameRenderer(player, Look(audience=True), options.canvas, 640)) as renderer:
        for number, elapsed_ms in enumerate(frame_durations(player, 6, options)):
            frame = renderer.picture(elapsed_ms)
            if number % 4 == 0:
                whole = renderer.repaint()
                one, other = (np.frombuffer(image.constBits(), np.uint8).astype(int) for image in (frame, whole))
                assert np.abs(one - other).max() <= 8, f"frame {number}"
