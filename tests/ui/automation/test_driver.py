import pytest
from PySide6.QtGui import QTextLayout

from anchorlab.scenario.expect import differences
from anchorlab.scenario.format import Expect
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.yaml_io.reader import read_scenario
from anchorlab.sim.actions import Launch, Say, Start
from anchorlab.testing.case import run_case
from anchorlab.testing.results import Case, Settings
from anchorlab.ui.automation.driver import WindowDriver
from anchorlab.ui.surfaces.avatar.caption import Caption
from anchorlab.ui.surfaces.chat.blocks import Block
from anchorlab.ui.surfaces.chat.bubble import Bubble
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


@pytest.mark.parametrize("surface", ["desktop", "avatar"])
@pytest.mark.parametrize("sabotage", ["holds", "paints", "is given"])
def test_a_bubble_that_draws_the_wrong_words_fails_the_check(make_rig, monkeypatch, surface, sabotage):
    wrong, draw = ("<p>WRONG</p>",), Bubble.draw
    if sabotage == "holds":
        monkeypatch.setattr(Bubble, "draw", lambda self, text, blocks, skin: draw(self, text, wrong, skin))
    elif sabotage == "paints":
        monkeypatch.setattr(
            Block, "paint_text", lambda self, painter, *_: (painter.setPen("red"), painter.drawText(0, 12, "WRONG"))
        )
    else:
        monkeypatch.setattr("anchorlab.viewmodel.chat.rows.render", lambda text: wrong)
    rig = make_rig().run(Launch(surface), Start(surface, "trip"), Say(surface, "Hi", reply="Hello"), 3000)
    check = Expect(surface, messages=("Hi", "Hello"))
    assert differences(check, rig.session.world, None, None) == []
    assert "WRONG" in differences(check, rig.session.world, WindowDriver(rig.surface_windows), None)[0]


def test_a_page_that_draws_the_wrong_words_fails_the_check(make_rig):
    rig = make_rig().run(Launch("web"), Start("web", "trip"), Say("web", "Hi", reply="Hello"), 3000)
    check, driver = Expect("web", messages=("Hi", "Hello")), WindowDriver(rig.surface_windows)
    assert differences(check, rig.session.world, driver, None) == []
    page = rig.surface_windows.windows["web"].browser.page()
    page.runJavaScript("document.querySelector('.bubble p').textContent = 'WRONG'")
    assert "WRONG" in differences(check, rig.session.world, driver, None)[0]


def test_a_caption_or_a_label_that_paints_nothing_is_not_shown(make_rig, monkeypatch):
    rig = make_rig().run(Launch("avatar"), Start("avatar", "trip"), Say("avatar", "Hi", reply="Hello you"), 9000)
    check, driver = Expect("avatar", shows=("Hello you",)), WindowDriver(rig.surface_windows)
    assert differences(check, rig.session.world, driver, None) == []
    monkeypatch.setattr(Caption, "_lay_out", lambda self, *_: QTextLayout())
    assert differences(check, rig.session.world, driver, None)


def test_a_hidden_badge_is_not_shown(play):
    assert "shows of desktop" in play(6, lambda window: window.header.connection.hide()).message


@pytest.mark.parametrize("windows", ["--no-gui", "--gui"])
@pytest.mark.parametrize(
    ("check", "locale", "status"),
    [
        ("{surface: web, shows: [Kai]}", "en", "failed"),
        ("{surface: web, hides: [Kai, Close conversation], shows: [Live]}", "en", "passed"),
        ("{surface: web, hides: [LIVE]}", "en", "failed"),
        ("{surface: desktop, shows: [Kai, 在线], hides: [Live]}", "zh", "passed"),
        ("{surface: desktop, shows: [Message 1]}", "en", "passed"),
    ],
)
def test_closed_panels_do_not_count_and_the_locale_does(qapp, tmp_path, windows, check, locale, status):
    surface = "web" if "web" in check else "desktop"
    messages = "".join(f"  - say: {{surface: {surface}, text: Message {n}, reply: 好}}\n" for n in range(1, 10))
    path = tmp_path / "case.yaml"
    begin = f"steps:\n  - launch: {surface}\n  - start: {{surface: {surface}, conversation: trip}}\n"
    path.write_text(f"{begin}{messages}  - wait: settled\n  - expect: {check}\n", "utf-8")
    result = run_case(Case(str(path), locale=locale), Settings(windows=windows == "--gui"))
    assert result.status == status, result.message
