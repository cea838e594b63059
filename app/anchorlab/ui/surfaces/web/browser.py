"""The page in a web view: calling it, hearing it, waiting for it, and taking its picture."""

import atexit
import logging
from collections.abc import Callable
from time import monotonic
from typing import Any
from weakref import WeakSet

import msgspec
import shiboken6
from PySide6.QtCore import QCoreApplication, QEventLoop, QRect, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QResizeEvent
from PySide6.QtWebEngineCore import QWebEnginePage
from PySide6.QtWebEngineWidgets import QWebEngineView

from anchorlab.ui.surfaces.web.engine import HOME, SCHEME, profile
from anchorlab.ui.surfaces.window import Unreachable
from anchorlab.viewmodel.page.gestures import AnyGesture, Load

STAMP_PX = 4  # the strip at the page's foot that holds the stamp, and is kept out of sight
PATIENCE_S = 20.0
_POLL_MS = 2
_SPARE_MS = 5_000  # a renderer that was given back holds 90 MB, so it is not kept for longer
_log = logging.getLogger(__name__)


class _Ready(msgspec.Struct, tag="ready"):
    """The page has started, and shows nothing yet."""


class _Handled(msgspec.Struct, tag="handled"):
    """The input that the page was told to expect has come, and its handlers have run."""


class _Link(msgspec.Struct, tag="link"):
    url: str


class Attach(msgspec.Struct, tag="attach"):
    """A file was chosen, pasted or dropped."""

    name: str
    data: bytes


_REPORTS = msgspec.json.Decoder(_Ready | _Handled | _Link | Attach | Load | AnyGesture)


class _Page(QWebEnginePage):
    reported = Signal(object)

    def javaScriptConsoleMessage(
        self, level: QWebEnginePage.JavaScriptConsoleMessageLevel, message: str, line: int, source: str
    ) -> None:
        if level == QWebEnginePage.JavaScriptConsoleMessageLevel.InfoMessageLevel:
            self.reported.emit(_REPORTS.decode(message))
        else:
            _log.error("%s:%d: %s", source, line, message)

    def acceptNavigationRequest(self, url: QUrl | str, kind: QWebEnginePage.NavigationType, main: bool) -> bool:
        return QUrl(url).scheme() == SCHEME


class Browser(QWebEngineView):
    started = Signal()
    gestured = Signal(object)
    died = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.ready = False
        self.dead = False
        self.handled = False
        self._stamps = 0
        self._stamp_is_current = False
        self.expiry = QTimer(self, singleShot=True, interval=_SPARE_MS)
        self.expiry.timeout.connect(self.destroy_page)
        page = _Page(profile(), self)
        page.reported.connect(self._hear)
        page.renderProcessTerminated.connect(self._die)
        self.setPage(page)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.load(HOME)
        _made.add(self)

    def _hear(self, report: object) -> None:
        if isinstance(report, _Link):
            QDesktopServices.openUrl(QUrl(report.url))
        elif isinstance(report, _Handled):
            self.handled = True
        elif isinstance(report, _Ready):
            self.ready = True
            self.started.emit()
        else:
            self.gestured.emit(report)

    def _die(self) -> None:
        self.ready, self.dead = False, True
        if self in _spare:
            self.destroy_page()
        self.died.emit()

    def restart(self) -> None:
        self.ready = False
        self.reload()

    def set_screen(self, zoom: float, top_px: int, bottom_px: int) -> None:
        """Zoom the page, and have it keep clear of that much at the top and the bottom."""
        self.setZoomFactor(zoom)
        if self.ready:
            self.call("keepClear", top_px, bottom_px)

    def call(self, function: str, *arguments: object) -> None:
        """Run one of the page's `lab` functions, without waiting."""
        self._stamp_is_current = False
        self.page().runJavaScript(_script(function, arguments))

    def start_asking(self, function: str, *arguments: object) -> list[str]:
        """Return at once. The list gets the answer, as JSON, when it comes."""
        answers: list[str] = []
        self._stamp_is_current &= function == "read"
        self.page().runJavaScript(f"lab.answer(() => {_script(function, arguments)})", 0, answers.append)
        return answers

    def ask(self, function: str, *arguments: object) -> Any:
        """Run one of the page's `lab` functions, and wait for its result."""
        self.wait_until(lambda: self.ready, "load")
        answers = self.start_asking(function, *arguments)
        self.wait_until(lambda: bool(answers), "answer")
        answer = msgspec.json.decode(answers[0] or '{"failure": "the page is gone"}')
        if "failure" in answer:
            raise Unreachable(answer["failure"])
        return answer.get("result")

    def wait_until(self, done: Callable[[], bool], what: str) -> None:
        deadline = monotonic() + PATIENCE_S
        waker = QTimer(interval=_POLL_MS, timerType=Qt.TimerType.PreciseTimer)
        waker.start()
        flags = QEventLoop.ProcessEventsFlag.WaitForMoreEvents | QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents
        try:
            while self.dead or not done():
                if self.dead:
                    raise Unreachable("the web panel's renderer process died")
                if monotonic() > deadline:
                    raise Unreachable(f"the web panel did not {what} within {PATIENCE_S:.0f} s")
                QCoreApplication.processEvents(flags)
        finally:
            waker.stop()

    def stamp(self, *, still: bool) -> None:
        """Have the page paint a new colour into its corner. A frame that shows it shows all that came before."""
        if self.ready and not self._stamp_is_current:
            self._stamps += 1
            self.call("stamp", f"#{self._stamps:06x}", still)
            self._stamp_is_current = True

    def wait_for_frame(self, *, still: bool) -> None:
        def shows_stamp() -> bool:
            self.stamp(still=still)
            corner = self.grab(QRect(0, self.height() - STAMP_PX, STAMP_PX, STAMP_PX)).toImage()
            return self.ready and corner.pixel(corner.rect().bottomLeft()) & 0xFFFFFF == self._stamps

        if self.page().isVisible():  # a minimised window gets no frames
            self.wait_until(shows_stamp, "paint")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._stamp_is_current = False
        super().resizeEvent(event)

    def destroy_page(self) -> None:
        self.ready, self.dead = False, True
        if self in _spare:
            _spare.remove(self)
        self.deleteLater()


def _script(function: str, arguments: tuple[object, ...]) -> str:
    return f"lab.{function}(...{msgspec.json.encode(arguments).decode()})"


_made: WeakSet[Browser] = WeakSet()
_spare: list[Browser] = []


def take_browser() -> Browser:
    """Return the browser that was given back, or else a new one. A renderer takes long to start."""
    browser = _spare.pop() if _spare else Browser()
    browser.expiry.stop()
    return browser


def start_spare_browser() -> None:
    """Have one ready until it is taken."""
    _spare.append(take_browser())


def give_back(browser: Browser) -> None:
    if _spare or not browser.ready:
        browser.destroy_page()
        return
    browser.setParent(None)
    browser.call("reset")
    browser.expiry.start()
    _spare.append(browser)


@atexit.register
def _destroy_pages() -> None:
    """Delete every page. A page must go before its profile does."""
    for browser in list(_made):
        if shiboken6.isValid(browser):
            shiboken6.delete(browser)
