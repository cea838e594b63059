"""Whatever the explorer can do with no windows, the real controls do too, and they show the same after each step."""

import pytest
from msgspec.structs import replace

from anchorlab.scenario.checks import subjects_in
from anchorlab.scenario.explore.schedules import Schedule
from anchorlab.scenario.format import place
from anchorlab.scenario.runner import Runner
from anchorlab.ui.automation.driver import WindowDriver
from anchorlab.ui.surfaces.windows import SurfaceWindows, keep_off_screen
from anchorlab.viewmodel.look import Look


@pytest.mark.parametrize("seed", [0, 9, 13, 36])
def test_windows_agree_with_the_world_through_a_faulty_schedule(qapp, seed):
    schedule = Schedule(seed)
    schedule.run()
    bare, steps = Runner(schedule.scenario), []
    while bare.current:
        steps.append(bare.current.step)
        bare.step()
        surfaces = [subject for subject in subjects_in(bare.world) if subject.surface]
        steps += [subject.expect(subject.values(bare.world)) for subject in surfaces]

    runner = Runner(replace(schedule.scenario, steps=place(steps)))
    surface_windows = SurfaceWindows(runner.session, Look(), keep_off_screen, live=False)
    runner.driver = WindowDriver(surface_windows)
    try:
        outcome = runner.run()
    finally:
        surface_windows.close()
    assert (outcome.message, outcome.trace_sha256) == ("", bare.finish().trace_sha256)
