import subprocess
import sys
from itertools import pairwise

import psutil
import pytest
import shiboken6
from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QColor, QImage, QInputMethodEvent
from tests.helpers.web_panel import evaluate

from anchorlab.agents.profile import AgentProfile, Brand
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.yaml_io.reader import parse_scenario
from anchorlab.sim.actions import (
    Crash,
    Cut,
    Dismiss,
    EditRemote,
    Freeze,
    Heal,
    Hold,
    Launch,
    Lock,
    Quit,
    Say,
    Start,
    Type,
)
from anchorlab.sim.setup import History
from anchorlab.ui.automation import web_input
from anchorlab.ui.automation.driver import WindowDriver, perform, read
from anchorlab.ui.surfaces.window import Unreachable
from anchorlab.ui.surfaces.windows import SurfaceWindows, keep_off_screen
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.theme import FONTS

LONG = {"history": (History("trip", turns=100),)}
WORDS = " ".join(f"word{number}" for number in range(200))
THREAD = "document.getElementById('thread')"


def test_enter_sends_and_shift_enter_breaks_the_line(panel):
    web = panel()
    web_input.type_text(web.browser, "composer", "One")
    web_input.press_key(web.browser, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier, "\r")
    web_input.press_key(web.browser, Qt.Key.Key_X, text="x")
    assert web.session.world.surfaces["web"].client.draft == "One\nx"
    web_input.press_key(web.browser, Qt.Key.Key_Return, text="\r")
    assert (web.read().outbox, web.read().draft) == (("One\nx",), "")
    assert web.run(100).read().messages == ("One\nx",)


def test_a_composition_survives_enter_and_a_reconnect(panel):
    web = panel()
    web_input.type_text(web.browser, "composer", "Say ")
    QCoreApplication.sendEvent(web.browser.focusProxy(), QInputMethodEvent("nihao", []))
    web.browser.wait_until(lambda: web.read().draft == "Say nihao", "compose")
    web.js("document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', isComposing: true}))")
    assert not web.run(Cut("web"), 100).read().live
    assert web.run(Heal("web"), 2000).read().draft == "Say nihao"
    commit = QInputMethodEvent()
    commit.setCommitString("你好")
    QCoreApplication.sendEvent(web.browser.focusProxy(), commit)
    web.browser.wait_until(lambda: web.session.world.surfaces["web"].client.draft == "Say 你好", "commit")
    assert (web.read().messages, web.js("document.activeElement.dataset.testid")) == ((), "composer")


def test_a_selection_survives_streaming_and_the_commit(panel):
    web = panel().run(Say("web", "Talk", reply=WORDS), 600)
    text = "document.querySelector('.streaming p').firstChild"
    web.js(f"getSelection().setBaseAndExtent({text}, 6, {text}, 11)")
    assert web.run(1000).js("String(getSelection())") == "word1"
    assert (web.run(10_000).js("String(getSelection())"), web.read().messages[-1]) == ("word1", WORDS)


def test_it_follows_the_stream_only_from_the_end(panel):
    web = panel(**LONG).run(Say("web", "Talk", reply=WORDS), 2000)
    from_end = f"{THREAD}.scrollHeight - {THREAD}.scrollTop - {THREAD}.clientHeight"
    assert web.js(from_end) <= 1
    web.js(f"{THREAD}.scrollTop = 1000")
    web.paint()
    assert web.run(2000).js(f"{THREAD}.scrollTop") == 1000
    assert web.js("document.getElementById('latest').innerText") == "New messages"
    web.click("new-messages")
    assert web.run(2000).js(from_end) <= 1
    assert web.js("document.getElementById('latest').hidden")


def test_scrolling_up_pages_history_with_no_jump(panel):
    web = panel(**LONG)
    client = web.session.world.surfaces["web"].client
    web.wheel_up(until=lambda: client.follower.history_id and web.js(f"{THREAD}.scrollTop") == 0)
    place = "document.querySelector('[data-id=m150]').getBoundingClientRect().top"
    before = web.js(place)
    assert len(web.run(1000).read().messages) == 100
    assert web.js(place) == pytest.approx(before, abs=1)


def test_bad_input_stays_text_and_breaks_no_layout(panel):
    web = panel()
    bad = ["<script>document.title='x'</script>", "List<int>", "![](file:///a.png)", "[a](javascript:alert(1))"]
    bad += ["<img src=x onerror=alert(1)>", "👩‍👩‍👧 🇯🇵", "مرحبا بالعالم"]
    web.run(Start("web", "bad/#?", title=bad[0]), 100)
    for text in (*bad, "w" * 60_000):
        web.run(Say("web", text, reply=text, remember={text[:100]: text}), 2000)
        assert web.read().messages[-2:] == (text, text)
        assert web.js("[...document.querySelectorAll('.bubble')].at(-1).textContent") == text
    for toggle in ("toggle-details", "toggle-picker"):
        web.click(toggle)
        assert web.js("document.querySelectorAll('#app :is(script, img, a)').length") == 0
        parts = "[...document.querySelectorAll('#app, #header, #thread, #details, #groups')]"
        assert web.js(f"{parts}.filter(part => part.scrollWidth > part.clientWidth).map(part => part.id)") == []
    assert (web.js("document.title"), web.js("location.pathname")) == (bad[0], "/c/mira/bad%2F%23%3F")


def test_the_policy_blocks_markup_that_got_past_the_view_model(panel, caplog):
    web = panel()
    web.js("window.blocked = [], addEventListener('securitypolicyviolation', e => blocked.push(e.effectiveDirective))")
    web.js("""document.body.insertAdjacentHTML('beforeend', '<img src="//else/x" onerror="window.ran = true">')""")
    web.browser.wait_until(lambda: len(evaluate(web.browser, "blocked")) == 2, "block")
    assert (web.js("blocked"), web.js("window.ran")) == (["img-src", "script-src-attr"], None)
    caplog.clear()


def test_a_chip_leads_to_resolving_and_forgetting_a_fact(panel):
    web = panel().run(Hold("realm"), Say("web", "Budget", reply="Noted.", remember={"budget": "80"}), 1000)
    assert "budget pending" in web.read().texts
    assert "budget conflict" in web.run(EditRemote("trip", "budget", "60"), Heal("realm"), 3000).read().texts
    web.click("chip:budget")
    assert "Another device has: 60" in web.read().texts
    web.click("keep-local:budget")
    assert "budget synced" in web.run(3000).read().texts
    web.click("forget:budget")
    assert "budget forgotten" in web.run(3000).read().texts


def test_continue_on_and_the_list_with_its_unread_mark(panel):
    web = panel()
    web.click("continue:desktop")
    assert web.run(100).client.conversation == ("mira", "trip")
    web.run(Start("desktop", "shop"), Say("desktop", "Milk", reply="Added milk."), Lock("desktop"), 2000)
    web.click("toggle-picker")
    assert {"Added milk.", "Desktop"} <= set(web.read().texts)
    assert web.js("document.querySelectorAll('#groups .unread').length") == 1
    web.click("join:mira/shop")
    assert web.run(100).read().messages == ("Milk", "Added milk.")


def test_the_address_is_real_and_a_reload_loses_nothing(panel, qtbot):
    web = panel(history=(History("trip", messages=("Hi", "Hello")), History("京都", messages=("你好", "好"))))
    address = web.window.phone.address
    assert (address.text(), web.browser.url().path()) == ("/c/mira/trip", "/c/mira/trip")
    for typed, shown in (("nonsense", "An address here reads /c/agent/conversation."), ("/c/mira/京都", "你好")):
        address.setText(typed)
        qtbot.keyClick(address, Qt.Key.Key_Return)
        assert shown in web.run(100).read().texts
    web.run(Type("web", "a draft")).js("window.before = true")
    qtbot.mouseClick(web.window.phone.reload, Qt.MouseButton.LeftButton)
    assert (web.read().messages, web.read().draft, web.js("window.before")) == (("你好", "好"), "a draft", None)
    assert address.text() == "/c/mira/京都"


def test_a_sleeping_page_takes_no_input(panel):
    web = panel().run(Type("web", "a draft"), Freeze("web"))
    web.click("send")
    assert (web.read().outbox, web.read().draft) == ((), "a draft")


def test_a_crash_destroys_the_page_and_its_process(panel):
    web = panel().run(Type("web", "a draft"))
    browser, renderer = web.browser, psutil.Process(web.browser.page().renderProcessPid())
    web.run(Crash("web"), Launch("web"), 100)
    assert not shiboken6.isValid(browser)
    web.browser.wait_until(lambda: not renderer.is_running() or renderer.status() == psutil.STATUS_ZOMBIE, "end")
    assert (web.read().conversation, web.read().draft) == ("trip", "a draft")


def test_a_killed_renderer_is_the_surfaces_crash(panel, qtbot):
    web = panel()
    renderer = psutil.Process(web.browser.page().renderProcessPid())
    assert psutil.Process() in renderer.parents()
    renderer.kill()
    with pytest.raises(Unreachable, match="renderer process died"):
        read(web.window)
    qtbot.waitUntil(lambda: web.session.world.surfaces["web"].status == "crashed")
    assert web.run(Launch("web"), 100).read().conversation == "trip"


def test_a_picture_is_never_stale_and_owes_nothing_to_the_page_before(panel):
    def film(web):
        web.run(Say("web", "Talk", reply=WORDS), 430)
        return [web.run(40).paint() for _token in range(25)]

    first = panel()
    frames = film(first)
    assert all(one != other for one, other in pairwise(frames))
    first.click("toggle-details")
    web_input.type_text(first.browser, "conversation-id", "left behind")
    browser = first.browser
    first.close()
    between = panel(Look("light", "zh"), **LONG)
    between.js(f"{THREAD}.scrollTop = 300")
    between.close()
    second = panel()
    assert second.browser is browser
    assert film(second) == frames


def test_a_picture_keeps_no_pixel_of_an_earlier_frame(make_rig):
    rig = make_rig(look=Look("light"), place=keep_off_screen).run(Launch("web"), 100)

    def after(script):
        evaluate(rig.surface_windows.windows["web"].browser, script)
        return rig.surface_windows.pictures()["web"]

    rig.surface_windows.pictures()
    amber = "document.querySelector('[data-testid=connection]').dataset.tone = 'pending'"  # it spills past its box
    recoloured = after(amber)
    assert after("document.getElementById('app').hidden = true") != recoloured
    assert after(f"document.getElementById('app').hidden = false, {amber}") == recoloured


def test_a_brand_an_agents_picture_and_the_audience_switch(panel, tmp_path):
    for name, colour in (("logo", "#ff00ff"), ("face", "#00ff00")):
        image = QImage(32, 32, QImage.Format.Format_RGB32)
        image.fill(QColor(colour))
        image.save(str(tmp_path / f"{name}.png"))
    brand = Brand("Acme", tmp_path / "logo.png", "#FF8800", FONTS / "JetBrainsMono-Regular.ttf")
    web = panel(Look(brand=brand, audience=True), agents=(AgentProfile("mira", "Ada", picture=tmp_path / "face.png"),))
    picture = web.run(Say("web", "Hi", reply="Hello"), 2000, Type("web", "x")).paint()
    colours = {picture.pixelColor(x, y).name() for x in range(0, 340, 3) for y in range(0, 530, 3)}
    assert {"#ff00ff", "#00ff00", "#ff8800"} <= colours
    assert web.js("[...document.fonts].find(face => face.family === 'Brand').status") == "loaded"
    assert {"Acme", "Ada · 9:00 am"} <= set(web.read().texts)
    assert "stored" not in web.read().texts
    assert not web.window.phone.address.isVisible()


def test_every_control_has_a_name_and_an_id(panel):
    web = panel().run(Say("web", "my seat is aisle"), 5000, Say("web", " "), 100)
    controls = "[...document.querySelectorAll('button, input, select, textarea')].filter(each => !each.hidden)"
    unnamed = f"{controls}.filter(each => !each.dataset.testid || !(each.ariaLabel || each.textContent))"
    assert web.js(f"{controls}.length") > 15
    assert web.js(f"{unnamed}.map(each => each.outerHTML)") == []


@pytest.mark.parametrize(
    ("sabotage", "line"),
    [
        ("0", None),
        ("document.querySelector('[data-testid=send]').type = 'button'", 4),
        ("document.querySelector('[data-testid=send]').style.pointerEvents = 'none'", 4),
        ("document.querySelector('.bubble p').append('!')", 7),
    ],
    ids=["sound", "dead button", "covered button", "wrong text"],
)
def test_a_broken_page_fails_a_scenario(qapp, tmp_path, sabotage, line):
    steps = [
        "launch: web",
        "start: {surface: web, conversation: trip}",
        "say: {surface: web, text: Hi, reply: Hello}",
        "wait: settled",
        "expect: {surface: web, count: 2}",
        "expect: {surface: web, messages: [Hi, Hello]}",
    ]
    path = tmp_path / "case.yaml"
    runner = Runner(parse_scenario("steps:\n" + "".join(f"- {step}\n" for step in steps), path), path)
    surface_windows = SurfaceWindows(runner.session, Look(), keep_off_screen, live=False)
    runner.driver = WindowDriver(surface_windows)
    runner.before_step = lambda placed: (
        placed.line == line and evaluate(surface_windows.windows["web"].browser, sabotage)
    )
    outcome = runner.run()
    runner.session.act(Crash("web"))  # or the next test would get this page
    surface_windows.draw()
    surface_windows.close()
    assert outcome.passed == (line is None)
    assert line is None or f"case.yaml:{line}" in outcome.message


@pytest.mark.parametrize("ending", ["pass", "rig.close()", "rig.run(Crash('web'))"])
def test_the_process_ends_cleanly_with_a_page_open_spare_or_crashed(ending):
    program = f"""
from anchorlab.ui.app import create_application
from anchorlab.sim.actions import Crash
from tests.helpers.web_panel import Panel
application = create_application(offscreen=True)
rig = Panel()
{ending}
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=100)
    assert (done.returncode, done.stderr) == (0, "")


def test_what_was_refused_at_the_picker_stays_within_reach(make_rig):
    rig = make_rig(place=keep_off_screen).run(Launch("web"), 100, *(Say("web", text) for text in "abcd"), 100)
    perform(rig.surface_windows.windows["web"], Dismiss("web", "a", True))
    shown = read(rig.run().surface_windows.windows["web"])
    assert (list(shown.refused), shown.draft) == (["b", "c", "d"], "a")


def test_the_renderer_of_a_closed_panel_ends_unless_another_panel_takes_it(panel, qtbot):
    web = panel()
    browser = web.browser
    web.run(Quit("web")).run(Launch("web"))
    assert web.browser is browser and not browser.expiry.isActive()
    web.run(Quit("web"))
    browser.expiry.setInterval(0)  # this hastens a timer only if it is running
    qtbot.waitUntil(lambda: browser.dead)
    assert web.run(Launch("web")).browser is not browser
