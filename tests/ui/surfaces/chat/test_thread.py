import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDesktopServices, QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from anchorlab.sim.actions import Cut, Heal, Join, Launch, Say, ScrollBack, Start
from anchorlab.sim.setup import History
from anchorlab.ui.automation.driver import read
from anchorlab.ui.automation.qt_input import click, press_key

LEFT, CONTROL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier
LONG_REPLY = "First words here.\n\n" + "Then much more follows. " * 60


@pytest.fixture
def diary(make_rig):
    return make_rig(history=(History("diary", turns=500),)).run(Launch("desktop"), Join("desktop", "diary"), 100)


def wheel(rig, notches):
    viewport, at = rig.desktop.thread_view.viewport(), QPointF(50, 50)
    no_button, no_key = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    turn = QPoint(0, 120 * notches)
    QApplication.sendEvent(
        viewport, QWheelEvent(at, at, QPoint(), turn, no_button, no_key, Qt.ScrollPhase.NoScrollPhase, False)
    )


def places(rig):
    return {name: row.y() for name, row in rig.desktop.thread_view.widgets.items() if name != "older"}


def is_at_end(rig):
    thread = rig.desktop.thread_view
    last = thread.widgets.get(thread.rows[-1].id)
    return last is not None and 0 < last.y() + last.height() <= thread.viewport().height()


def test_it_follows_a_stream_from_the_end(diary):
    diary.run(Say("desktop", "Go on", reply=LONG_REPLY))
    for _ in range(10):
        assert is_at_end(diary.run(900))
    assert diary.find("new-messages") is None


def test_scrolled_up_it_holds_still_and_offers_the_new_messages(diary):
    wheel(diary, 3)
    before = places(diary)
    assert diary.find("new-messages") is None
    diary.run(Say("desktop", "Go on", reply=LONG_REPLY), 2000)
    assert places(diary) == before
    click(diary.find("new-messages"))
    assert is_at_end(diary) and diary.find("new-messages") is None


def test_each_notch_of_the_wheel_moves_the_rows_by_the_same_distance(diary):
    for _ in range(20):
        before = places(diary)
        wheel(diary, 1)
        after = places(diary)
        assert {after[name] - before[name] for name in before.keys() & after.keys()} == {84}


def test_scrolling_to_the_top_pages_once_and_with_no_jump(diary):
    press_key(diary.desktop.thread_view, Qt.Key.Key_Home)
    before = places(diary.run())
    assert diary.shows("Loading earlier messages")
    diary.run(2000)
    assert len(read(diary.desktop).messages) == 100
    assert before.items() <= places(diary).items()
    assert diary.find("new-messages") is None


def test_a_window_never_pages_of_its_own_accord(diary):
    with diary.session.intercept() as emitted:
        diary.desktop.resize(800, 6000)
        diary.run(1000)
    assert diary.find("older") is not None
    assert emitted == []


def test_only_the_rows_in_view_are_widgets(diary):
    for _ in range(10):
        diary.run(ScrollBack("desktop"), 1000)
    assert len(read(diary.desktop).messages) == 550
    assert len(diary.desktop.thread_view.widgets) < 12


def test_a_selection_survives_streaming_and_the_commit(rig):
    bubble = rig.run(Say("desktop", "Go on", reply=LONG_REPLY), 700).find("bubble")
    QTest.mousePress(bubble, LEFT, pos=QPoint(2, 16))
    QTest.mouseMove(bubble, QPoint(bubble.width() - 2, 16))
    QTest.mouseRelease(bubble, LEFT, pos=QPoint(bubble.width() - 2, 16))
    for _ in range(6):
        rig.run(2000)
    assert read(rig.desktop).streaming == ""
    press_key(bubble, Qt.Key.Key_C, CONTROL)
    assert QGuiApplication.clipboard().text() == "First words here."


def test_copying_gives_the_markdown_or_the_selection_as_it_reads(rig):
    reply = "**Plan**\n\n```\nx = 1\n```"
    bubble = rig.exchange("Hi", reply).find("bubble")
    press_key(bubble, Qt.Key.Key_C, CONTROL)
    assert QGuiApplication.clipboard().text() == reply
    press_key(bubble, Qt.Key.Key_A, CONTROL)
    press_key(bubble, Qt.Key.Key_C, CONTROL)
    assert QGuiApplication.clipboard().text() == "Plan\n\nx = 1"


def test_only_a_web_link_opens(rig, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    for reply in ("[the map](https://example.com/map)", "[the map](javascript:alert(1))", "[the map](file:///etc)"):
        click(rig.exchange("Hi", reply).find("bubble"), QPoint(30, 17))
    assert opened == ["https://example.com/map"]


def test_reasoning_is_open_while_it_is_all_there_is_then_folds(rig):
    rig.run(Say("desktop", "Hi", think="Weighing up " * 10, reply="Yes."), 700)
    assert rig.shows("Weighing up")
    assert not rig.run(3000).shows("Weighing up")
    click(rig.find("reasoning"))
    assert rig.shows("Weighing up")


def test_a_provisional_reply_looks_different_from_a_stalled_and_a_committed_one(rig):
    def edge():
        bubble = rig.find("bubble")
        return bubble.grab().toImage().pixelColor(0, bubble.height() // 2).name()

    rig.run(Say("desktop", "Hi", reply="One two three", pace=1), 600)
    streaming = edge()
    assert rig.shows("not yet committed")
    assert rig.run(Cut("desktop"), 100).shows("waiting for the rest")
    stalled = edge()
    rig.run(Heal("desktop"), 9000)
    assert len({streaming, stalled, edge()}) == 3


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "List<int> & <b>x",
        "![](file:///etc/hostname)",
        "👩‍👩‍👧‍👦🇯🇵",
        "שלום עולם",
        "w" * 60_000,
    ],
    ids=range(6),
)
def test_awkward_text_is_text_everywhere_and_breaks_no_layout(rig, text):
    size, title = rig.desktop.size(), text[:150]
    rig.run(Start("desktop", title)).exchange(text, text, remember={title: text[:2000]})
    assert rig.find("bubble").painted_texts() == [text]
    assert rig.find("anchor").accessibleName() == title
    assert "<" not in rig.find("anchor").toolTip().removeprefix("<qt>").removesuffix("</qt>")
    click(rig.find("toggle-details"))
    rig.run()
    assert rig.desktop.size() == size
    for name in ("bubble", "send", "connection", f"fact:{title}", f"chip:{title}"):
        widget = rig.find(name)
        assert widget.visibleRegion().boundingRect().width() == widget.width(), name
