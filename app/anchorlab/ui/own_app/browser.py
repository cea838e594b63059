"""A device: a web view with a profile of its own, whose traffic goes through the relay."""

import asyncio
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from secrets import token_hex
from time import monotonic
from typing import Any, Literal

import msgspec
import psutil
import shiboken6
from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPointF, QRect, QRectF, Qt, QUrl, Signal
from PySide6.QtGui import QColor, QFocusEvent, QImage, QInputMethodEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtNetwork import QAuthenticator, QNetworkCookie
from PySide6.QtWebEngineCore import (
    QWebEngineCertificateError,
    QWebEngineLoadingInfo,
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineScript,
)
from PySide6.QtWebEngineWidgets import QWebEngineView

from anchorlab.own_app.device import LAPTOP_SIZE, PHONE_SIZE, Gesture, Storage, Target
from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.network.hosts import is_loopback
from anchorlab.own_app.network.link import Link
from anchorlab.scenario.app import KeyName, Selectors
from anchorlab.sim.surface_kinds import surface_kind
from anchorlab.ui.widgets.pictures import encoded
from anchorlab.viewmodel.theme import RESOURCES

_WORLD = QWebEngineScript.ScriptWorldId.ApplicationWorld.value
_ANSWER_S = 30.0
_UNWATCHED_FRAME_S = 0.1
_PLAIN = Qt.KeyboardModifier.NoModifier
_KEYS: dict[KeyName, tuple[Qt.Key, str]] = {
    "enter": (Qt.Key.Key_Return, "\r"),
    "escape": (Qt.Key.Key_Escape, ""),
    "tab": (Qt.Key.Key_Tab, "\t"),
    "backspace": (Qt.Key.Key_Backspace, ""),
}
Place = Literal["off-screen", "window", "embedded"]

_MASK = QColor("#9AA2BC")


@cache
def _reader_source() -> str:
    return (RESOURCES / "own_app" / "reader.js").read_text("utf-8")


def isolated_script(source: str) -> QWebEngineScript:
    """Make a script that runs before the page's own, in a world that they cannot see."""
    script = QWebEngineScript()
    script.setSourceCode(source)
    script.setWorldId(_WORLD)
    script.setInjectionPoint(QWebEngineScript.InjectionPoint.DocumentCreation)
    return script


class _UnattendedPage(QWebEnginePage):
    """A page that answers its own pop-ups.

    Nobody is there to answer a pop-up, and one that waited would stop the page.
    """

    reported = Signal(str)

    def __init__(self, profile: QWebEngineProfile, pop_ups: list[str]) -> None:
        super().__init__(profile)
        self._pop_ups = pop_ups

    def javaScriptAlert(self, origin: QUrl | str, message: str) -> None:
        self._pop_ups.append(message)

    def javaScriptConfirm(self, origin: QUrl | str, message: str) -> bool:
        return True

    def javaScriptPrompt(self, origin: QUrl | str, message: str, usual: str) -> tuple[bool, str]:
        return True, usual

    def javaScriptConsoleMessage(self, level: object, message: str, line: int, source: str) -> None:
        """Pass a console message on. The app's log may hold anything, so it is not printed."""
        self.reported.emit(message)


class _FrameLimit(QObject):
    """Holds back the timer on which a view takes its next frame, and the page then draws no faster.

    A dozen unwatched pages, each with a ticking counter, would otherwise use up two processors.
    """

    is_on, _last_s = True, 0.0

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Timer or not self.is_on:
            return False
        if monotonic() - self._last_s < _UNWATCHED_FRAME_S:
            return True
        self._last_s = monotonic()
        return False


class BrowserDevice:
    """A `Device` in QtWebEngine.

    The engine must have been configured. An `embedded` view is left for a window to take in.
    """

    def __init__(self, name: str, link: Link, storage: Storage, *, place: Place = "off-screen") -> None:
        self.is_dead, self.load_error, self.pop_ups = False, "", list[str]()
        self.is_watched = place != "off-screen"
        self._link, self._is_asleep, self._stamps = link, False, 0
        self._cookies: dict[tuple[bytes, str, str], bytes] = {}
        self._questions: set[asyncio.Future[str]] = set()
        self._profile = QWebEngineProfile()  # off the record
        self.page = _UnattendedPage(self._profile, self.pop_ups)
        self.page.scripts().insert(isolated_script(_reader_source()))
        self.page.proxyAuthenticationRequired.connect(self._give_link)
        self.page.certificateError.connect(_trust_loopback)
        self.page.renderProcessTerminated.connect(self._die)
        self.page.loadingChanged.connect(self._note_loading)
        self._restore(storage)
        self.view = QWebEngineView()
        self._frame_limit = _FrameLimit(self.view)
        self.view.setPage(self.page)
        self.view.setWindowTitle(name)
        self.view.setObjectName("device")
        self.view.resize(*(PHONE_SIZE if surface_kind(name) == "web" else LAPTOP_SIZE))
        self.view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen, place == "off-screen")
        if place != "embedded":
            self.view.show()

    @property
    def address(self) -> str:
        return bytes(self.page.url().toEncoded().data()).decode()

    def open(self, address: str) -> None:
        self.is_dead, self.load_error = False, ""
        if "#" in address and address.partition("#")[0] == self.address.partition("#")[0]:  # else nothing would load
            self.page.runJavaScript(f"location.href = {json.dumps(address)}; location.reload()", _WORLD)
        else:
            self.page.load(QUrl(address))

    def reload(self) -> None:
        self.is_dead, self.load_error = False, ""
        self.page.triggerAction(QWebEnginePage.WebAction.Reload)

    def kill(self) -> None:
        if process_id := self.page.renderProcessPid():
            with suppress(psutil.NoSuchProcess):
                psutil.Process(process_id).kill()

    def set_asleep(self, is_asleep: bool) -> None:
        states, self._is_asleep = QWebEnginePage.LifecycleState, is_asleep
        self.page.setVisible(not is_asleep)
        self.page.setLifecycleState(states.Frozen if is_asleep else states.Active)

    def zoom(self, factor: float) -> None:
        self.page.setZoomFactor(factor)

    def close(self) -> None:
        self._die()
        for part in (self.view, self.page, self._profile):  # a page must go before its profile does
            if shiboken6.isValid(part):
                shiboken6.delete(part)

    # Input

    def click(self, target: Target) -> None:
        point, left, none = QPointF(target.x, target.y), Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
        self._send(
            QFocusEvent(QEvent.Type.FocusIn),
            QMouseEvent(QEvent.Type.MouseMove, point, point, none, none, _PLAIN),
            QMouseEvent(QEvent.Type.MouseButtonPress, point, point, left, left, _PLAIN),
            QMouseEvent(QEvent.Type.MouseButtonRelease, point, point, left, none, _PLAIN),
        )

    def replace_text(self, text: str) -> None:
        """Type over the focused field's text.

        Plain text is typed key by key. The rest comes as from an input method, so a line break sends nothing.
        """
        self._stroke(Qt.Key.Key_A, "", Qt.KeyboardModifier.ControlModifier)
        if not text:
            self.press("backspace")
        elif text.isascii() and text.isprintable():
            for character in text:
                self._stroke(Qt.Key(ord(character.upper())), character)
        else:
            commit = QInputMethodEvent()
            commit.setCommitString(text)
            self._send(commit)

    def press(self, key: KeyName) -> None:
        self._stroke(*_KEYS[key])

    def _stroke(self, key: Qt.Key, text: str, modifiers: Qt.KeyboardModifier = _PLAIN) -> None:
        self._send(*(QKeyEvent(kind, key, modifiers, text) for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease)))

    def _send(self, *events: QEvent) -> None:
        for event in events:
            QCoreApplication.sendEvent(self.view.focusProxy() or self.view, event)

    # Reading

    def listen(self, selectors: Selectors, hear: Callable[[Gesture], object]) -> None:
        def sift(message: str) -> None:
            if message.startswith(mark):
                hear(msgspec.json.decode(message.removeprefix(mark), type=Gesture))

        mark = token_hex(16)  # the page cannot know it, so it cannot pass its own log off as a gesture
        source = f"{_reader_source()}\nanchorlab('listen', {msgspec.json.encode([selectors, mark]).decode()})"
        self.page.scripts().insert(isolated_script(source))
        self.page.reported.connect(sift)

    async def ask(self, function: str, *arguments: object) -> Any:
        if self.is_dead:
            raise CannotTry("The page's process ended by itself", may_be_load=True)
        if not self.is_watched and (drawer := self.view.focusProxy()):  # each new process of the page has its own
            drawer.installEventFilter(self._frame_limit)
        question: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self._questions.add(question)
        script = f"globalThis.anchorlab?.({json.dumps(function)}, {json.dumps(arguments)})"
        self.page.runJavaScript(script, _WORLD, lambda text: None if question.done() else question.set_result(text))
        try:
            async with asyncio.timeout(_ANSWER_S):
                answer = json.loads(await question or "{}")
        except TimeoutError:
            raise CannotTry(f"The page did not respond for {_ANSWER_S:g} s", may_be_load=True) from None
        finally:
            self._questions.discard(question)
        if "failure" in answer:
            raise CannotTry(f"The page could not be read ({answer['failure']})", "Check the app file's selectors.")
        return answer.get("result")

    async def picture(self, masks: Sequence[str], secrets: Sequence[str], *, still: bool = False) -> bytes:
        image, before = await self._frame(masks, secrets), None
        for _ in range(20 if still else 0):
            if image == before:
                break
            await asyncio.sleep(0.15)
            image, before = await self._frame(masks, secrets), image
        return encoded(image, "PNG", 60)

    async def _frame(self, masks: Sequence[str], secrets: Sequence[str]) -> QImage:
        """Take a picture of the page.

        A grab may be stale, so the page paints a new colour into its corner, and the grab waits for that.
        """
        self._stamps += 1
        colour = QColor(0x10, 0x80, self._stamps % 256)
        await self.ask("stamp", colour.name())
        self._frame_limit.is_on = False
        for _ in range(0 if self._is_asleep else 60):  # a modal dialog's backdrop hides the corner for good
            if self.view.grab(QRect(0, 0, 1, 1)).toImage().pixelColor(0, 0) == colour:
                break
            await asyncio.sleep(0.025)
        self._frame_limit.is_on = True
        image = self.view.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
        boxes = await self.ask("maskBoxes", masks, secrets) if masks or secrets else None
        await self.ask("stamp", "")
        with QPainter(image) as painter:
            painter.fillRect(QRect(0, 0, 1, 1), image.pixelColor(round(2 * image.devicePixelRatio()), 0))
            for box in boxes or ():
                painter.fillRect(QRectF(box["x"], box["y"], box["width"], box["height"]).toAlignedRect(), _MASK)
        return image

    # Storage

    async def storage(self) -> Storage:
        local = await self.ask("storage") or {}
        return Storage(tuple(self._cookies.values()), local.get("origin", ""), local.get("items", {}))

    def _restore(self, storage: Storage) -> None:
        store = self._profile.cookieStore()
        store.cookieAdded.connect(lambda cookie: self._cookies.update({_identity(cookie): cookie.toRawForm().data()}))
        store.cookieRemoved.connect(lambda cookie: self._cookies.pop(_identity(cookie), None))
        for cookie in (each for raw in storage.cookies for each in QNetworkCookie.parseCookies(raw)):
            host = cookie.domain()
            if not host.startswith(".") or is_loopback(host[1:]):
                cookie.setDomain("")  # it belongs to that host alone
            store.setCookie(cookie, QUrl(f"{'https' if cookie.isSecure() else 'http'}://{host.lstrip('.')}/"))
        self._seed = isolated_script(
            f"if (location.origin === {json.dumps(storage.origin)} && !localStorage.length)"
            f" for (const [key, value] of {json.dumps(list(storage.items.items()))}) localStorage.setItem(key, value)"
        )
        if storage.items:
            self.page.scripts().insert(self._seed)

    # The engine's signals

    def _give_link(self, url: QUrl, authenticator: QAuthenticator, host: str) -> None:
        authenticator.setUser(self._link.user)
        authenticator.setPassword(self._link.password)

    def _note_loading(self, info: QWebEngineLoadingInfo) -> None:
        statuses = QWebEngineLoadingInfo.LoadStatus
        if info.status() == statuses.LoadFailedStatus:
            is_http = info.errorDomain() == QWebEngineLoadingInfo.ErrorDomain.HttpStatusCodeDomain
            self.load_error = f"HTTP {info.errorCode()}" if is_http else info.errorString()
        elif info.status() == statuses.LoadSucceededStatus:
            self.load_error = ""
            self.page.scripts().remove(self._seed)
        self._drop_questions()  # a document that has gone answers nothing

    def _die(self) -> None:
        self.is_dead = True
        self._drop_questions()

    def _drop_questions(self) -> None:
        for question in self._questions:
            if not question.done():
                question.set_result("")


def _identity(cookie: QNetworkCookie) -> tuple[bytes, str, str]:
    return bytes(cookie.name().data()), cookie.domain(), cookie.path()


def _trust_loopback(error: QWebEngineCertificateError) -> None:
    """Accept a certificate from this machine. Development servers sign their own certificates."""
    if is_loopback(error.url().host()):
        error.acceptCertificate()
