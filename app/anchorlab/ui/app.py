"""The Qt application and its asyncio loop."""

import os
import sys
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent, QMetaMethod, QStandardPaths, Qt, Signal
from PySide6.QtGui import QFontDatabase, QIcon
from PySide6.QtWidgets import QApplication

from anchorlab.ui.theme import font
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.theme import APPLICATION_ICON, DESKTOP_ENTRY, EMOJI_FAMILY, FONTS

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop


class Application(QApplication):
    quit_asked = Signal()  # by the system: the Dock, Cmd+Q, or logging out

    def event(self, event: QEvent) -> bool:
        """Turn a Quit event into `quit_asked`.

        Qt would answer a Quit event by closing windows one by one, which quits a surface and not the lab.
        """
        if event.type() == QEvent.Type.Quit and self.isSignalConnected(QMetaMethod.fromSignal(self.quit_asked)):
            self.quit_asked.emit()
            return True
        return super().event(event)


def prepare_environment(*, offscreen: bool) -> None:
    """Set what Qt and WebEngine read as they start. Offscreen, pixels depend on the bundled fonts alone."""
    if offscreen:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        os.environ["FONTCONFIG_FILE"] = str(FONTS / "fonts.conf")
    # Software drawing is ample for a chat page, and needs neither a GPU nor its process.
    os.environ.setdefault("QT_QUICK_BACKEND", "software")
    # Left to itself, the page's JavaScript heap grows by 50 MB of garbage in a long talk.
    os.environ.setdefault("QTWEBENGINE_CHROMIUM_FLAGS", "--disable-gpu --js-flags=--optimize-for-size")
    if sys.platform == "linux" and os.geteuid() == 0:
        os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"  # Chromium's sandbox refuses to run as root


def create_application(*, offscreen: bool = False) -> QApplication:
    """The process's application, made on the first call."""
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    prepare_environment(offscreen=offscreen)
    # This lets WebEngine be imported later, when a web panel first opens.
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    application = Application(["anchorlab"])
    apply_application_look(application, still=offscreen)
    return application


def apply_application_look(application: QApplication, *, still: bool) -> None:
    """Give an application the lab's fonts and manners. `still` stops the caret blinking, for screenshots."""
    application.setApplicationName("Anchor Lab")
    application.setWindowIcon(QIcon(str(APPLICATION_ICON)))
    if QStandardPaths.locate(QStandardPaths.StandardLocation.ApplicationsLocation, f"{DESKTOP_ENTRY}.desktop"):
        application.setDesktopFileName(DESKTOP_ENTRY)  # Wayland finds a window's icon by this
    application.setStyle("Fusion")
    application.setQuitOnLastWindowClosed(False)
    for path in sorted(FONTS.glob("*.[ot]t[fc]")):
        QFontDatabase.addApplicationFont(str(path))
    QFontDatabase.addApplicationEmojiFontFamily(EMOJI_FAMILY)
    application.setFont(font(Look()))
    if still:
        application.setCursorFlashTime(0)


def create_loop(application: QApplication) -> "AbstractEventLoop":
    """An asyncio loop on Qt's. Use it as `asyncio.Runner(loop_factory=lambda: create_loop(application))`."""
    os.environ["QT_API"] = "pyside6"  # qasync obeys it, and another program may have set it to another binding
    import qasync  # slow to import, and a screenshot run needs no loop

    loop: AbstractEventLoop = qasync.QEventLoop(application)
    return loop
