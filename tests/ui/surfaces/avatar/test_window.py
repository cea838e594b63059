import pickle

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter

from anchorlab.agents.profile import AgentProfile, Art, Brand, Colours
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.yaml_io.reader import parse_scenario
from anchorlab.sim.actions import Crash, Cut, Freeze, Launch, Say, Start, Stop
from anchorlab.sim.session import Session
from anchorlab.ui.automation.driver import WindowDriver, read
from anchorlab.ui.automation.qt_input import click
from anchorlab.ui.surfaces.chat.bubble import Bubble
from anchorlab.ui.surfaces.windows import SurfaceWindows, keep_off_screen
from anchorlab.viewmodel.look import Look

BEGIN = (Launch("avatar"), Start("avatar", "trip"), 100)
REPLY = "A ship left the harbour at dawn. The wind rose and the coast fell away behind it."

EVERY_STEP = """
history: [{conversation: diary, turns: 40}]
steps:
  - launch: avatar
  - wait: settled
  - join: {surface: avatar, conversation: diary}
  - wait: settled
  - scroll_back: avatar
  - wait: settled
  - expect: {surface: avatar, count: 80}
  - start: {surface: avatar, conversation: trip, agent: kai}
  - say: {surface: avatar, text: Plan it, reply: One two three four., fail_after: 2, remember: {budget: 800}}
  - wait: settled
  - expect: {surface: avatar, shows: [Plan it, The reply failed, Worried]}
  - cut: realm
  - edit_remote: {conversation: trip, agent: kai, key: budget, value: 600}
  - retry: avatar
  - wait: {event: turn.text_delta, count: 2, surface: avatar}
  - expect: {surface: avatar, streaming: One two, shows: [One two, not yet committed]}
  - wait: settled
  - expect: {surface: avatar, speaking: true, shows: [Speaking, budget pending]}
  - stop: avatar
  - heal: realm
  - wait: settled
  - resolve: {surface: avatar, key: budget, keep: remote}
  - wait: settled
  - forget: {surface: avatar, key: budget}
  - wait: settled
  - expect: {conversation: trip, agent: kai, recall: {}}
  - close: avatar
  - cut: avatar
  - wait: 100ms
  - say: {surface: avatar, text: Too late}
  - expect: {surface: avatar, outbox: [Too late], shows: [Too late, will send when back online, Out of touch]}
  - heal: avatar
  - wait: settled
  - expect: {surface: avatar, refused: [Too late], shows: [Too late, Not sent, closed]}
  - quit: avatar
"""


def avatar(rig):
    return rig.surface_windows.windows["avatar"]


def test_every_step_of_a_person_has_a_real_control(qapp):
    runner = Runner(parse_scenario(EVERY_STEP))
    surface_windows = SurfaceWindows(runner.session, Look(), keep_off_screen, live=False)
    driver, had_control = WindowDriver(surface_windows), []
    perform = driver.perform
    driver.perform = lambda action: had_control.append(perform(action)) or had_control[-1]
    runner.driver = driver
    outcome = runner.run()
    surface_windows.close()
    assert outcome.passed, outcome.message
    assert had_control == [True] * 11


def test_a_relaunch_picks_up_mid_sentence_and_stop_closes_the_mouth(make_rig):
    rig = make_rig().run(*BEGIN, Say("avatar", "Go", reply=REPLY, emotion="excited"), 1000, Crash("avatar"), 2500)
    rig.run(Launch("avatar"), 100)
    assert avatar(rig).caption.painted_texts() == ["The wind rose and the coast fell away behind it."]
    assert len({avatar(rig.run(50)).figure.pose.mouth_open for _ in range(10)}) > 3
    rig.run(Cut("avatar"), Stop("avatar"))  # the runtime never hears of it
    assert avatar(rig).figure.pose.mouth_open == 0 and not read(avatar(rig)).speaking


def test_the_strip_shows_the_sentence_that_is_being_written(make_rig):
    rig = make_rig().run(*BEGIN, Say("avatar", "Go", reply=REPLY, pace=10), 1400)
    assert rig.find("strip", avatar(rig)).findChild(Bubble).painted_texts() == ["The wind rose"]
    assert read(avatar(rig)).streaming.strip() == "A ship left the harbour at dawn. The wind rose"


def test_the_picture_depends_on_the_instant_and_not_on_the_frames_before(make_rig):
    rig = make_rig(place=keep_off_screen).run(*BEGIN, Say("avatar", "Go", reply=REPLY, emotion="sad"), *[70] * 9)
    fresh = SurfaceWindows(Session(pickle.loads(pickle.dumps(rig.session.world))), Look(), keep_off_screen, live=False)
    picture = rig.surface_windows.pictures()["avatar"]
    assert fresh.pictures()["avatar"] == picture
    assert rig.run(16).surface_windows.pictures()["avatar"] != picture
    fresh.close()


def colours(widget):
    image = widget.grab().toImage()
    return {image.pixelColor(x, y).name() for x in range(0, image.width(), 2) for y in range(0, image.height(), 2)}


def test_the_caption_marks_the_spoken_word(make_rig):
    rig = make_rig().run(*BEGIN, Say("avatar", "Go", reply=REPLY), 1500)
    accent = Look().tokens.colour(avatar(rig).view.tone).lower()
    image = avatar(rig).caption.grab().toImage()
    marked = [x for x in range(image.width()) for y in range(image.height()) if image.pixelColor(x, y).name() == accent]
    assert 15 < max(marked) - min(marked) < 70
    assert accent not in colours(avatar(rig.run(10_000)).caption)


def test_it_wears_the_authors_colours_or_picture(make_rig, tmp_path):
    portrait = QImage(64, 96, QImage.Format.Format_RGB32)
    portrait.fill(QColor("#123456"))
    portrait.save(str(tmp_path / "nova.png"))
    agents = (
        AgentProfile(name="Sol", colours=Colours("#FFAA00")),
        AgentProfile(name="Nova", picture=tmp_path / "nova.png"),
    )
    rig = make_rig(agents=agents).run(Launch("avatar"), Start("avatar", "one", "sol"), 100)
    assert "#ffaa00" in colours(avatar(rig).figure)
    assert "#123456" in colours(avatar(rig.run(Start("avatar", "two", "nova"), 100)).figure)


@pytest.mark.parametrize("text", ["<script>x</script> List<int> R&D", "مرحبا بالعالم", "w" * 60_000], ids=len)
def test_any_text_stays_text_and_moves_nothing(make_rig, text):
    rig = make_rig().run(*BEGIN)
    places = [widget.geometry() for widget in (avatar(rig), avatar(rig).figure)]
    rig.run(Say("avatar", text, reply=text), 1000)
    for steps in ((100,), (Stop("avatar"), 100)):
        [caption] = avatar(rig.run(*steps)).caption.painted_texts()
        assert text[:100] in caption and len(caption) < 1000
        assert len(colours(avatar(rig).caption)) > 10
        assert [widget.geometry() for widget in (avatar(rig), avatar(rig).figure)] == places


def test_floating_is_frameless_on_top_and_see_through(make_rig):
    rig = make_rig().run(*BEGIN)
    window, afloat = avatar(rig), Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint
    click(rig.find("toggle-float", window))
    assert window.isVisible() and window.windowFlags() & afloat == afloat
    assert window.grab().toImage().pixelColor(3, 3).alpha() == 0
    click(rig.find("toggle-float", window))
    assert window.header.isVisible() and not window.windowFlags() & afloat
    assert window.grab().toImage().pixelColor(3, 3).alpha() == 255


def test_it_asks_for_frames_only_while_the_character_can_be_seen_moving(make_rig):
    rig = make_rig().run(*BEGIN)
    assert avatar(rig).animated()
    click(rig.find("toggle-transcript", avatar(rig)))
    assert not avatar(rig).animated()
    click(rig.find("toggle-transcript", avatar(rig)))
    assert not avatar(rig.run(Freeze("avatar"))).animated()


def test_its_own_art_is_whole_and_follows_the_emotion_and_the_mouth(make_rig, tmp_path):
    def art(name, colour):
        image = QImage(60, 200, QImage.Format.Format_RGB32)
        image.fill(QColor(colour))
        with QPainter(image) as painter:
            painter.fillRect(0, 0, 60, 12, QColor("#00ff00"))
            painter.fillRect(0, 188, 60, 12, QColor("#0000ff"))
        image.save(str(tmp_path / name))
        return tmp_path / name

    pictures = Art(mouth_open=art("talk.png", "#220022"), sad=art("sad.png", "#333300"))
    rig = make_rig(agents=(AgentProfile("mira", "Juno", picture=art("juno.png", "#110000"), art=pictures),)).run(*BEGIN)
    assert {"#110000", "#00ff00", "#0000ff"} <= colours(avatar(rig).figure)
    rig.run(Say("avatar", "Go", reply=REPLY, emotion="sad", pace=4), 2500)
    assert {"#220022", "#333300"} <= set().union(*(colours(avatar(rig.run(70)).figure) for _frame in range(12)))


def test_a_branded_story_never_shows_the_stock_robot(make_rig, monkeypatch):
    drawn = []
    monkeypatch.setattr("anchorlab.ui.surfaces.avatar.figure.draw_character", lambda *_: drawn.append("robot"))
    rig = make_rig(look=Look(brand=Brand("Juniper"))).run(Launch("avatar"), 100)
    rig.surface_windows.pictures()
    assert len(colours(avatar(rig.run(Start("avatar", "trip"), 100)).figure)) > 50
    assert drawn == []
    make_rig().run(*BEGIN).surface_windows.pictures()
    assert drawn


def test_a_table_is_left_to_the_transcript(make_rig):
    rig = make_rig().run(*BEGIN, Say("avatar", "Go", reply="Two inns.\n\n| Inn | Yen |\n|---|---|\n| Ume | 9000 |"))
    captions = {avatar(rig.run(100)).caption.painted_texts()[0] for _frame in range(60)}
    assert not any("Ume" in caption for caption in captions)
    assert "There is more in the transcript." in avatar(rig).caption.painted_texts()[0]
