import gc
import pickle
import weakref

from PySide6.QtCore import QRect, QTimer
from PySide6.QtWidgets import QApplication, QHBoxLayout, QWidget

from anchorlab.sim.actions import Crash, Cut, Join, Launch, Quit, Say, Start
from anchorlab.sim.session import Session
from anchorlab.ui.automation.driver import perform, read
from anchorlab.ui.automation.qt_input import click
from anchorlab.ui.surfaces import windows
from anchorlab.ui.surfaces.windows import keep_off_screen
from anchorlab.viewmodel.look import Look


def has_timer(rig):
    return any(timer.isActive() for timer in rig.surface_windows.findChildren(QTimer))


def test_a_crash_leaves_a_placeholder_in_the_same_place_that_relaunches(rig):
    place = QRect(40, 50, 700, 400)
    rig.exchange("Hi", "Hello.").desktop.setGeometry(place)
    assert rig.run(Crash("desktop")).shows("Crashed.")
    assert rig.desktop.geometry() == place
    click(rig.find("relaunch"))
    assert read(rig.run(100).desktop).messages == ("Hi", "Hello.")
    assert rig.desktop.geometry() == place


def test_a_crash_and_relaunch_between_two_frames_still_destroys_the_window(rig):
    before = rig.desktop
    rig.session.act(Crash("desktop"))
    assert rig.run(Launch("desktop")).desktop is not before


def test_the_close_button_quits_the_surface_and_puts_a_placeholder_away(rig):
    rig.desktop.close()
    assert rig.run().session.world.surfaces["desktop"].status == "quit"
    assert rig.surface_windows.windows == {}
    rig.run(Launch("desktop"), Crash("desktop")).desktop.close()
    assert rig.run().surface_windows.windows == {}
    assert "desktop" in rig.run(Launch("desktop"), Crash("desktop")).surface_windows.windows


def test_a_browser_tab_gets_no_window(rig):
    rig.session.windowless.add("web-tab1")
    assert list(rig.run(Launch("web-tab1")).surface_windows.windows) == ["desktop"]


def test_it_keeps_its_windows_when_pointed_at_an_earlier_world(rig):
    earlier = Session(pickle.loads(pickle.dumps(rig.exchange("One", "First.").session.world)))
    window = rig.exchange("Two", "Second.").desktop
    rig.surface_windows.set_session(earlier)
    assert rig.desktop is window
    assert read(window).messages == ("One", "First.")
    perform(window, Say("desktop", "Branch"))
    assert [outgoing.text for outgoing in earlier.world.surfaces["desktop"].client.outbox] == ["Branch"]
    assert rig.client.outbox == []


def test_the_look_changes_live(rig):
    rig.exchange("Hi", "Hello.").surface_windows.set_look(Look("light", "zh"))
    assert rig.shows("在线") and rig.shows("Hello.")
    assert rig.surface_windows.pictures()["desktop"].pixelColor(400, 300).name() == "#ffffff"


def test_windows_can_be_embedded_and_set_free_again(rig):
    holder = QWidget()
    rig.surface_windows.set_place(QHBoxLayout(holder).addWidget)
    holder.show()
    assert rig.run(Crash("desktop"), Launch("desktop"), 100).desktop.window() is holder
    rig.surface_windows.set_place(windows.show_on_screen)
    assert rig.desktop.isWindow() and rig.desktop.isVisible()


def test_a_picture_does_not_depend_on_how_often_it_was_drawn(make_rig):
    def picture(*waits):
        rig = make_rig(place=keep_off_screen).begin()
        rig.run(
            Say("desktop", "Hi", think="Hm.", reply="1. **One** two\n2. `three` four five six", remember={"a": "b"})
        )
        return rig.run(*waits).surface_windows.pictures()["desktop"]

    assert picture(700) == picture(*[10] * 70) != picture(800)


def test_many_changes_make_one_frame_and_then_no_timer_runs(make_rig, qtbot):
    rig, frames = make_rig(live=True).begin(), []
    rig.surface_windows.drawn.connect(lambda: frames.append(read(rig.desktop).streaming))
    rig.session.act(Say("desktop", "Hi", reply="word " * 200, pace=1000))
    for _ in range(500):
        rig.session.advance(1)
    qtbot.waitUntil(lambda: bool(frames))
    assert frames == [rig.client.thread.stream.text]
    assert not has_timer(rig)


def test_news_is_drawn_between_the_frames_of_an_animation(make_rig, monkeypatch):
    now_s = [100.0]
    monkeypatch.setattr("anchorlab.ui.surfaces.windows.perf_counter", lambda: now_s[0])
    rig = make_rig().begin().run(Launch("avatar"), Join("avatar", "trip"), 100)
    rig.session.act(Say("desktop", "Hi", reply="One two three four."))
    rig.session.advance(500)
    for passed_s, showing in ((0.009, {"desktop"}), (0.009, {"desktop", "avatar"})):
        now_s[0] += passed_s
        rig.surface_windows.draw(paced=True)
        assert {name for name, window in rig.surface_windows.windows.items() if read(window).streaming} == showing


def test_a_running_clock_needs_a_timer_only_while_a_countdown_shows(make_rig):
    rig = make_rig(live=True).begin()
    rig.session.paused = False
    assert not has_timer(rig.run())
    rig.run(Cut("desktop"), 20_000)
    while not rig.shows("again in 3 s"):
        rig.run(500)
    assert has_timer(rig)


def test_crashes_and_conversations_leave_nothing_behind(rig):
    def cycle(number):
        rig.run(Start("desktop", f"c{number}")).exchange("Hi", "Hello.", think="Hm.", remember={"seat": "aisle"})
        click(rig.find("toggle-details"))
        gone = weakref.ref(rig.desktop), weakref.ref(rig.client)
        rig.run(Crash("desktop"), Launch("desktop"), 100, Quit("desktop"), Launch("desktop"), 100)
        gc.collect()
        assert [reference() for reference in gone] == [None, None]
        return len(QApplication.allWidgets())

    assert len({cycle(number) for number in range(4)}) == 1


def test_a_window_carries_the_applications_icon(rig):
    picture = rig.surface_windows.windows["desktop"].windowIcon().pixmap(64).toImage()
    assert (picture.pixelColor(0, 0).alpha(), picture.pixelColor(32, 32).alpha()) == (0, 255)
