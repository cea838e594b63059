"""A run with no windows finds on screen just what the windows paint."""

from random import Random

import pytest
from tests.helpers.conversation import random_step

from anchorlab.scenario.expect import ON_SCREEN, surface_shows
from anchorlab.sim import actions
from anchorlab.sim.setup import History
from anchorlab.ui.automation.driver import WindowDriver
from anchorlab.ui.surfaces.windows import keep_off_screen
from anchorlab.viewmodel.look import Look

LOOKS = {"lab": Look(), "chinese": Look(locale="zh"), "product": Look(audience=True, devices=(("desktop", "Desk"),))}


def lacking(texts, others):
    """The texts for which `shows` would fail on the other screen."""
    screen = [" ".join(text.split()).casefold() for text in others]
    return [text for text in texts if not any(" ".join(text.split()).casefold() in shown for shown in screen)]


def compare(world, name, driver, look):
    painted, listed = (surface_shows(world, name, each, ON_SCREEN, look) for each in (driver, None))
    assert (lacking(painted["shows"], listed["shows"]), lacking(listed["shows"], painted["shows"])) == ([], [])
    no_texts = {"shows": (), "hides": ()}
    assert painted | no_texts == listed | no_texts


def caused_by_a_control(action):
    return actions.Say(action.surface, action.text) if isinstance(action, actions.Say) else action


@pytest.mark.parametrize(("seed", "look"), list(enumerate(LOOKS)))
@pytest.mark.parametrize("name", ["desktop", "avatar", "web"])
def test_any_step_goes_through_the_controls_and_both_ways_of_reading_agree(make_rig, name, seed, look):
    random = Random(f"{name} {seed}")
    rig = make_rig(look=LOOKS[look], place=keep_off_screen, history=(History("diary", turns=30),))
    world, driver = rig.session.world, WindowDriver(rig.surface_windows)
    rig.run(actions.Launch("desktop-2"), actions.Join("desktop-2", "diary"))
    for _step in range(60):
        if not world.is_running(name):
            rig.run(actions.Launch(name))
        action = random_step(random, name, world)
        if isinstance(action, actions.OnSurface) and action.surface == name:
            with rig.session.intercept() as emitted:
                has_control = driver.perform(action)
            assert emitted[-1:] == ([caused_by_a_control(action)] if has_control else [])
        rig.run(action, random.choice([0, 20, 450, 2000, 2000]))
        compare(world, name, driver, LOOKS[look])
