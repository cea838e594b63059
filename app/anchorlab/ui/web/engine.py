"""The web engine's one profile. It serves the page from memory under a scheme of its own, so it needs no socket."""

import os
import sys
from functools import cache

from PySide6.QtCore import QBuffer, QUrl, qInstallMessageHandler
from PySide6.QtWebEngineCore import (
    QWebEngineProfile,
    QWebEngineSettings,
    QWebEngineUrlRequestJob,
    QWebEngineUrlScheme,
    QWebEngineUrlSchemeHandler,
)

from anchorlab.gateway.page.files import INDEX, MEDIA_TYPES, assets

SCHEME = "anchorlab"
HOME = QUrl(f"{SCHEME}://web/")

# Chromium would hold every script back for a frame after each click, and log each desktop service that it misses.
_FLAGS = "--disable-features=DeferRendererTasksAfterInput --log-level=3"


class _Files(QWebEngineUrlSchemeHandler):
    def requestStarted(self, job: QWebEngineUrlRequestJob) -> None:
        path = assets().get(job.requestUrl().path().removeprefix("/"), INDEX)
        body = QBuffer(job)
        body.setData(path.read_bytes())
        job.reply(MEDIA_TYPES[path.suffix].encode(), body)


def _skip_chatter(kind: object, context: object, message: str) -> None:
    """The engine probes for OpenGL as it starts, though it is told to draw without it."""
    if not message.startswith(("QRhiGles2:", "Failed to create RHI", "Sandboxing disabled")):
        print(message, file=sys.stderr)


@cache
def profile() -> QWebEngineProfile:
    scheme = QWebEngineUrlScheme(SCHEME.encode())
    scheme.setSyntax(QWebEngineUrlScheme.Syntax.Host)
    scheme.setFlags(QWebEngineUrlScheme.Flag.SecureScheme | QWebEngineUrlScheme.Flag.CorsEnabled)
    QWebEngineUrlScheme.registerScheme(scheme)
    os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = f"{_FLAGS} {os.environ.get('QTWEBENGINE_CHROMIUM_FLAGS', '')}"
    handler = qInstallMessageHandler(_skip_chatter)
    shared = QWebEngineProfile.defaultProfile()  # off the record: it writes nothing to disk
    qInstallMessageHandler(handler)
    shared.installUrlSchemeHandler(SCHEME.encode(), _Files(shared))
    settings, attribute = shared.settings(), QWebEngineSettings.WebAttribute
    settings.setAttribute(attribute.JavascriptCanAccessClipboard, True)
    for unwanted in (attribute.NavigateOnDropEnabled, attribute.FocusOnNavigationEnabled, attribute.PdfViewerEnabled):
        settings.setAttribute(unwanted, False)
    return shared
