from random import Random

import pytest

from anchorlab.scenario.expect import surface_shows
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.yaml_io.reader import read_scenario
from anchorlab.sim import actions
from anchorlab.sim.setup import History
from anchorlab.ui.automation.driver import WindowDriver
from anchorlab.ui.surfaces.windows import SurfaceWindows, keep_off_screen
from anchorlab.viewmodel.look import Look

STORY = """\
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip}
  - say: {surface: desktop, text: Hello, reply: Hello **there**., remember: {seat: aisle}}
  - wait: settled
  - expect: {surface: desktop, messages: [Hello, Hello **there**.], shows: [Live, Hello there., seat synced, stored]}
  - crash: desktop
  - expect: {surface: desktop, connection: down, shows: [Crashed. Relaunch]}
"""


@pytest.fixture
def play(qapp, tmp_path):
    """Run the story with windows, doing something to the desktop's window before the step at one line."""

    def play(line=0, tamper=None, windows=True):
        path = tmp_path / "story.yaml"
        path.write_text(STORY)
        runner = Runner(read_scenario(path), "story.yaml")
        surface_windows = SurfaceWindows(runner.session, Look(), keep_off_screen, live=False)

        def before_step(placed):
            if placed.line == line:
                surface_windows.draw()
                tamper(surface_windows.windows["desktop"])

        runner.driver, runner.before_step = WindowDriver(surface_windows) if windows else None, before_step
        try:
            return runner.run()
        finally:
            surface_windows.close()

    return play


def test_a_story_runs_the_same_with_and_without_windows(play):
    outcome = play()
    assert outcome.message == ""
    assert outcome == play(windows=False)


def test_disconnecting_the_send_button_fails_a_scenario(play):
    outcome = play(4, lambda window: window.composer.send.clicked.disconnect())
    assert (outcome.failure, outcome.line) == ("window", 4)
    assert "should have done `say`" in outcome.message


@pytest.mark.parametrize("spoil", ["hide", "disable"])
def test_a_send_button_out_of_reach_fails_a_scenario(play, spoil):
    outcome = play(
        4, lambda window: window.composer.send.hide() if spoil == "hide" else window.composer.send.setEnabled(False)
    )
    assert outcome.message == 'story.yaml:4: the control "send" cannot be reached'


def test_expect_reads_the_widgets(play):
    def blank_a_bubble(window):
        window.thread_view.widgets["m0"].bubble.text = ""

    assert "messages of desktop" in play(6, blank_a_bubble).message
    assert "shows of desktop" in play(6, lambda window: window.header.connection.hide()).message


def random_action(random, name):
    text = random.choice(["Hi", "", " ", "two\nlines", "\tTab", "你好 👩‍👩‍👧", "<b>&x", "no\u00a0break", "long " * 300])
    chosen = random.choice(["diary", "a", "b/c", ""]), random.choice(["mira", "mira", "kai", "nobody"])
    key = random.choice(["seat", "diet"])
    say = actions.Say(
        name,
        text,
        "One. Two **three** four.",
        remember={key: text[:5] or "x"},
        fail_after=random.choice([None, None, 1]),
    )
    return random.choice(
        [
            *[say] * 5,
            *[kind(name, *chosen) for kind in (actions.Start, actions.Join)],
            *[
                kind(name)
                for kind in (actions.Stop, actions.Retry, actions.ScrollBack, actions.Cut, actions.Heal, actions.Heal)
            ],
            actions.Join(name, "diary"),
            actions.Type(name, text),
            actions.Forget(name, key),
            actions.Resolve(name, key, random.choice(["local", "remote"])),
            actions.Dismiss(name, text, random.random() < 0.5),
            actions.EditRemote("diary", key, "elsewhere"),
            random.choice([actions.Close(name), actions.Quit(name), actions.Crash(name), actions.Leave(name)]),
        ]
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", ["desktop", "avatar"])
def test_any_step_goes_through_the_controls_and_reads_as_the_client_does(make_rig, name, seed):
    random, rig = Random(seed), make_rig(place=keep_off_screen, history=(History("diary", turns=80),))
    world, driver = rig.session.world, WindowDriver(rig.surface_windows)
    for _step in range(100):
        if not world.is_running(name):
            rig.run(actions.Launch(name))
        action = random_action(random, name)
        if isinstance(action, actions.OnSurface):
            with rig.session.intercept() as emitted:
                has_control = driver.perform(action)
            caused = actions.Say(name, action.text) if isinstance(action, actions.Say) else action
            assert emitted[-1:] == [caused] * has_control
        rig.run(action, random.choice([0, 20, 450, 2000]))
        assert surface_shows(world, name, driver) | {"shows": ()} == surface_shows(world, name) | {"shows": ()}
