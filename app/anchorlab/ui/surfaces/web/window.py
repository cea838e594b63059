"""The web surface's window."""

import json
from contextlib import suppress
from functools import partial
from math import ceil

from PySide6.QtCore import QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWebEngineCore import QWebEnginePage

from anchorlab.pictures import BadPicture, PictureFile, picture_from
from anchorlab.sim import actions
from anchorlab.sim.session import Session
from anchorlab.ui.surfaces.picture_loader import PictureLoader
from anchorlab.ui.surfaces.web.browser import STAMP_PX, Attach, give_back, start_spare_browser, take_browser
from anchorlab.ui.surfaces.web.engine import picture_sources
from anchorlab.ui.surfaces.web.phone import Phone
from anchorlab.ui.surfaces.window import SurfaceWindow
from anchorlab.ui.widgets.menus import new_menu
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.page.files import address_of, conversation_at
from anchorlab.viewmodel.page.gestures import AnyGesture, Load, actions_of, move_to
from anchorlab.viewmodel.page.patches import Patcher
from anchorlab.viewmodel.surface_labels import refusal_text
from anchorlab.viewmodel.view import SurfaceView

_ISLAND_PX, _HOME_BAR_PX = 36, 16
_LEAST_SIZE = (264, 330)
_LEAST_ZOOM = 0.5


class WebWindow(SurfaceWindow):
    paints_elsewhere = True

    def __init__(self, name: str, session: Session, look: Look) -> None:
        super().__init__(name, session, look)
        self.view: SurfaceView | None = None
        self._patcher = Patcher(look)
        self._unconfirmed: list[str] = []
        self._zoom = 1.0
        self._locating: dict[str, list[str]] = {}
        self.phone = Phone(look, self)
        self.phone.address_entered.connect(self._go_to)
        self.phone.reload_pressed.connect(self.reload)
        self.browser = browser = take_browser()
        browser.setParent(self.phone.glass)
        browser.setObjectName("page")
        browser.setAccessibleName(look.gettext("Web page"))
        browser.page().setBackgroundColor(QColor(look.tokens.panel))
        browser.started.connect(self._start_again)
        browser.gestured.connect(self._take)
        browser.died.connect(self._crash, Qt.ConnectionType.QueuedConnection)
        browser.customContextMenuRequested.connect(self._offer_clipboard)
        self.picture_loader = PictureLoader(self)
        self.picture_loader.loaded.connect(self._add_picture)
        self.picture_loader.refused.connect(self._refuse_picture)
        picture_sources.append(self.picture_bytes)
        self.setMinimumSize(*_LEAST_SIZE)

    @classmethod
    def prepare(cls) -> None:
        start_spare_browser()

    def sizeHint(self) -> QSize:
        return QSize(340, 530)

    def event(self, event: QEvent) -> bool:
        """F5 reloads here, as in any browser, though elsewhere in the lab it presents."""
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Refresh):
            if event.type() == QEvent.Type.KeyPress:
                self.reload()
            event.accept()
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def fit_stage(self, width: int, height: int, pixels: QSize) -> None:
        """Become a device's screen.

        A page is painted at its own size, so it grows and zooms where other windows are scaled.
        """
        is_live = self.graphicsProxyWidget() is not None  # a small picture is better made by scaling a large one
        zoom = max(_LEAST_ZOOM if is_live else 1.0, pixels.width() / width)
        if is_live:
            self.setMinimumSize(1, 1)
        if (zoom, True) != (self._zoom, self.phone.is_bare):
            self._zoom, self.phone.is_bare = zoom, True
            self._tell_screen()
        self.resize(pixels if zoom == pixels.width() / width else QSize(width, height) * zoom)
        self._lay_out()

    def leave_stage(self) -> None:
        self.setMinimumSize(*_LEAST_SIZE)
        self._zoom, self.phone.is_bare = 1.0, False
        self._tell_screen()
        self._lay_out()

    def _tell_screen(self) -> None:
        self.browser.set_screen(self._zoom, *((_ISLAND_PX, _HOME_BAR_PX) if self.phone.is_bare else (0, 0)))

    def _lay_out(self) -> None:
        glass = self.phone.fit(self.size())
        self.browser.setGeometry(0, 0, glass.width(), glass.height() + ceil(STAMP_PX * self._zoom))

    def locate(self, control: str) -> tuple[float, float] | None:
        """A live page is not waited for, since the story would go on meanwhile: its answer is for a later call."""
        if not self.browser.ready:
            return None
        if self.graphicsProxyWidget() is None:
            found = self.browser.ask("locate", control)
        else:
            if control not in self._locating:
                self._locating = {control: self.browser.start_asking("locate", control)}
            found = (
                json.loads(self._locating.pop(control)[0] or "{}").get("result") if self._locating[control] else None
            )
        return (found["x"], found["y"]) if found else None

    def showEvent(self, event: QShowEvent) -> None:
        self.browser.show()
        if self.isWindow():
            self.browser.setFocus()

    def draw(self, view: SurfaceView, now_ms: int) -> None:
        before, self.view = self.view, view
        if before is None or (before.agent, before.conversation) != (view.agent, view.conversation):
            self.phone.show_address(address_of(view.agent, view.conversation))
        self._send_patch(view)

    def _send_patch(self, view: SurfaceView) -> None:
        if not self.browser.ready:
            return
        patch = self._patcher.patch(view)
        if self._unconfirmed:
            patch["confirmed"], self._unconfirmed = self._unconfirmed, []
        if patch:
            self.browser.call("draw", patch)

    def reload(self) -> None:
        self.browser.restart()

    def _start_again(self) -> None:
        self._tell_screen()
        self._patcher, self._unconfirmed = Patcher(self.look), []
        if self.view:
            self._send_patch(self.view)

    def _take(self, report: AnyGesture | Attach | Load) -> None:
        if isinstance(report, Attach):
            self.picture_loader.load(report.name, partial(picture_from, report.data, report.name))
            return
        chosen = self._actions_of(report)
        if not all(isinstance(action, actions.Type | actions.LoadPicture) for action in chosen):
            self.picture_loader.finish()
        self._act(*chosen)

    def _act(self, *chosen: actions.Action) -> None:
        with suppress(actions.CannotApply):  # the surface may have crashed while the report was on its way
            for action in chosen:
                self.session.act(action)

    def _add_picture(self, file: PictureFile) -> None:
        self._act(actions.AddPicture(self.name, file))

    def _refuse_picture(self, _name: str, bad: BadPicture) -> None:
        self.browser.call("warn", refusal_text(bad.refusal, self.look))

    def _actions_of(self, report: AnyGesture | Load) -> tuple[actions.Action, ...]:
        if isinstance(report, Load):
            return (actions.LoadPicture(self.name, report.picture),)
        self._unconfirmed.append(report.id)
        return actions_of(report, self.view, self.look) if self.view else ()

    def _go_to(self, address: str) -> None:
        if (view := self.view) is None:
            return
        self.phone.show_address(address_of(view.agent, view.conversation))  # until the surface has moved
        self.browser.setFocus()
        if view.inert:
            return
        if conversation_at(address) or address in ("", "/"):
            self.session.act(move_to(address, self.name))
        else:
            self.browser.call("warn", self.look.gettext("An address here reads /c/agent/conversation."))

    def _crash(self) -> None:
        with suppress(actions.CannotApply):
            self.session.act(actions.Crash(self.name))

    def _offer_clipboard(self, point: QPoint) -> None:
        _, kinds = self.look.gettext, QWebEnginePage.WebAction
        menu = new_menu(self)
        for label, kind in ((_("Copy"), kinds.Copy), (_("Paste"), kinds.Paste)):
            offered = self.browser.pageAction(kind)
            menu.addAction(label, offered.trigger).setEnabled(offered.isEnabled())
        menu.popup(self.browser.mapToGlobal(point))

    def _is_still(self) -> bool:
        return self.window().testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)

    def request_picture(self) -> None:
        self.browser.stamp(still=self._is_still())

    def wait_for_frame(self) -> None:
        self.browser.wait_for_frame(still=self._is_still())

    def picture(self) -> QImage:
        self.wait_for_frame()
        return super().picture()

    def dispose(self, *, crashed: bool) -> None:
        picture_sources.remove(self.picture_bytes)
        self.browser.disconnect(self)
        if crashed:
            self.browser.destroy_page()
        else:
            self.browser.set_screen(1, 0, 0)
            give_back(self.browser)
