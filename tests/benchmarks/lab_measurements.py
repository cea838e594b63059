"""What `lab_probe` can measure in a running lab. Each coroutine takes the stage and gives its figures."""

import asyncio
import json
import time
from itertools import pairwise
from random import Random
from statistics import median

import psutil
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from anchorlab.protocol.events import TextDelta
from anchorlab.protocol.observer import Observer
from anchorlab.sim.actions import Crash, Join, Launch, Quit, Say, Start
from anchorlab.sim.surface_kinds import SURFACE_KINDS

TOKENS, RATE = 300, 100  # as in peers/chat-ui/workload.py
LONG_REPLY_CHARACTERS = 20_000
CRASHES = 200
HOURS, REPLIES_AN_HOUR = 8, 360
SETTLE_S, IDLE_S = 3, 15  # the timeline scrolls on for two seconds after the last event
WATCH_DOM = r"""
window.seen = [];
new MutationObserver(records => {
  const now = performance.timeOrigin + performance.now();
  for (const r of records) for (const node of r.type == 'childList' ? r.addedNodes : [r.target]) {
    const text = node.textContent, last = +(text.slice(text.lastIndexOf('tok')).match(/^tok(\d+)z/)?.[1] ?? -1);
    while (seen.length <= last) seen.push(now / 1000);
  }
}).observe(document.getElementById('rows'), {subtree: true, childList: true, characterData: true});
"""


def spread(name, values_s):
    ordered = sorted(values_s)
    p50, p99 = (round(ordered[int(len(ordered) * share)] * 1000, 1) for share in (0.5, 0.99))
    return {f"{name}_p50_ms": p50, f"{name}_p99_ms": p99}


def family():
    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def pss_mb():
    return round(sum(process.memory_full_info().pss for process in family() if process.status() != "zombie") / 2**20)


async def until(condition):
    async with asyncio.timeout(120):
        while not condition():
            await asyncio.sleep(0.02)


async def in_page(surface_windows, script):
    answer = asyncio.get_running_loop().create_future()
    surface_windows.windows["web"].browser.page().runJavaScript(script, 0, answer.set_result)
    return await answer


def are_all_up(surface_windows):
    def is_up(name):
        view = surface_windows.view(name)
        return view and view.live and view.messages and (name != "web" or surface_windows.windows[name].browser.ready)

    return all(map(is_up, SURFACE_KINDS))


async def all_open(surface_windows):
    await until(lambda: are_all_up(surface_windows))
    await asyncio.sleep(1.5)


class Painted(QObject):
    """Calls back as a widget starts to paint."""

    def __init__(self, widget, callback):
        super().__init__(widget)
        self.callback = callback
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.callback()
        return False


class Work:
    """The main thread's processor time from each frame to the next: the world, all four windows and their painting."""

    def __init__(self, surface_windows):
        self._marks_s = []
        surface_windows.drawn.connect(lambda: self._marks_s.append(time.thread_time()))

    @property
    def spans_s(self):
        return [after - before for before, after in pairwise(self._marks_s)]


async def say(surface_windows, reply):
    surface_windows.session.act(Say("desktop", "go", reply=reply, pace=RATE))
    await until(lambda: surface_windows.view("desktop").messages[-1].text.strip() == reply.strip())


class Arrivals(Observer):
    """When each token was due at a surface, by the wall: a busy event loop that takes it late is counted."""

    def __init__(self, session):
        session.catch_up()
        self._clock = session.world.clock
        self._offset_s = time.time() - self._clock.now_ms / 1000
        self.due_s = {name: [] for name in SURFACE_KINDS}

    def applied(self, surface, event):
        if isinstance(event, TextDelta):
            self.due_s[surface].append(self._offset_s + self._clock.now_ms / 1000)


async def start(surface_windows):
    """The longest that a key would wait while the other windows load, and how long they take."""
    opening, ticks_s = asyncio.ensure_future(until(lambda: are_all_up(surface_windows))), [time.perf_counter()]
    while not opening.done():
        await asyncio.sleep(0.001)
        ticks_s.append(time.perf_counter())
    stall_s = max(after - before for before, after in pairwise(ticks_s))
    return {"longest_stall_ms": round(stall_s * 1000), "then_all_windows_ms": round((ticks_s[-1] - ticks_s[0]) * 1000)}


async def first_start(surface_windows):
    """Memory while the story browser draws its posters, and some time after it is closed."""
    await all_open(surface_windows)
    await asyncio.sleep(SETTLE_S)
    figures = {"pss_with_browser_mb": pss_mb()}
    next(each for each in QApplication.topLevelWidgets() if each.objectName() == "story-browser").close()
    await asyncio.sleep(IDLE_S)
    return figures | {"pss_after_mb": pss_mb()}


async def tokens(surface_windows):
    await all_open(surface_windows)
    await in_page(surface_windows, WATCH_DOM)
    arrivals, thread, changed_s = Arrivals(surface_windows.session), surface_windows.windows["desktop"].thread_view, []
    surface_windows.session.world.hooks.add(arrivals)

    def note_widget():
        count = thread.widgets[thread.rows[-1].id].bubble.text.count("tok")
        changed_s.extend([time.time()] * (count - len(changed_s)))

    surface_windows.drawn.connect(note_widget)
    work = Work(surface_windows)
    await say(surface_windows, " ".join(f"tok{number}z" for number in range(TOKENS)))
    await asyncio.sleep(0.2)
    dom_s = json.loads(await in_page(surface_windows, "JSON.stringify(seen)"))
    figures = spread("frame", work.spans_s) | {"pss_mb": pss_mb()}
    for name, surface, seen_s in (("widget", "desktop", changed_s), ("dom", "web", dom_s)):
        figures |= spread(name, [seen - due for seen, due in zip(seen_s, arrivals.due_s[surface], strict=True)])
    return figures


def long_reply(shape):
    random = Random(shape)
    words = ["harbour", "ferry", "lighthouse", "northern", "tickets", "weather", "the", "of", "**early**", "`10:30`"]

    def sentence():
        return " ".join(random.choices(words, k=9)).capitalize() + ". "

    def section():
        steps = "".join(f"{number}. {sentence()}\n" for number in range(1, 5))
        table = "| Day | Plan |\n|---|---|\n" + "".join(f"| {day} | {sentence()} |\n" for day in range(3))
        code = "".join(f"def leg_{number}(minutes):\n    return minutes * {number}\n" for number in range(5))
        return f"## {sentence()}\n\n{sentence() * 4}\n\n{steps}\n{table}\n```python\n{code}```\n\n"

    text = ""
    while len(text) < LONG_REPLY_CHARACTERS:
        text += section() if shape == "mixed" else sentence()
    return text


async def long_replies(surface_windows):
    await all_open(surface_windows)
    figures = {}
    for shape in ("mixed", "one_paragraph"):
        work = Work(surface_windows)
        await say(surface_windows, long_reply(shape))
        figures |= spread(f"{shape}_frame", work.spans_s)
    return figures


async def opening(surface_windows):
    """From the click to the paint that shows the last message, with the link's 30 ms there and back."""
    await all_open(surface_windows)
    session, desktop, times_s = surface_windows.session, surface_windows.windows["desktop"], []
    painted_s = []
    Painted(desktop.thread_view.viewport(), lambda: desktop.view.messages and painted_s.append(time.perf_counter()))
    for number in range(5):
        session.act(Start("desktop", f"elsewhere-{number}"))
        await asyncio.sleep(0.3)
        painted_s.clear()
        began_s = time.perf_counter()
        session.act(Join("desktop", "long"))
        await until(lambda: painted_s)
        times_s.append(painted_s[0] - began_s)
    return {"open_ms": round(median(times_s) * 1000), "worst_open_ms": round(max(times_s) * 1000)}


async def idle(surface_windows):
    def cpu_s():
        return sum(sum(process.cpu_times()[:4]) for process in family())  # with children that have ended

    await all_open(surface_windows)
    surface_windows.session.act(Quit("avatar"))
    await asyncio.sleep(SETTLE_S)
    before_s = cpu_s()
    await asyncio.sleep(IDLE_S)
    return {"idle_percent_of_a_core": round((cpu_s() - before_s) / IDLE_S * 100, 2)}


async def long_run(surface_windows):
    """A reply of 60 words every ten seconds, with the clock run flat out and the windows drawn twice for each."""
    await all_open(surface_windows)
    by_hour = [pss_mb()]
    for number in range(1, HOURS * REPLIES_AN_HOUR + 1):
        surface_windows.session.act(Say("desktop", "go", reply=f"Reply {number} goes on here. " * 12))
        for step_ms in (1_000, 9_000):
            surface_windows.session.advance(step_ms)
            surface_windows.draw()
            await asyncio.sleep(0.005)
        if number % REPLIES_AN_HOUR == 0:
            by_hour.append(pss_mb())
    return {"pss_mb_by_hour": by_hour}


async def crashes(surface_windows):
    """Each surface in turn. The first rounds fill caches, so growth is counted from the thirtieth."""
    await all_open(surface_windows)
    figures = {"pss_before_mb": pss_mb()}
    for number in range(30 + CRASHES):
        if number == 30:
            await all_open(surface_windows)
            figures["pss_after_30_mb"] = pss_mb()
        name = list(SURFACE_KINDS)[number % len(SURFACE_KINDS)]
        surface_windows.session.act(Crash(name))
        await until(lambda name=name: surface_windows.view(name) is None)
        surface_windows.session.act(Launch(name))
        await until(lambda name=name: surface_windows.view(name) and surface_windows.view(name).messages)
        await until(lambda: surface_windows.windows["web"].browser.ready)
    await all_open(surface_windows)
    return figures | {f"pss_after_{CRASHES}_more_mb": pss_mb()}
