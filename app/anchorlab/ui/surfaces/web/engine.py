"""The web engine's one profile. It serves the page from memory under a scheme of its own, so it needs no socket."""

import atexit
import os
import re
import sys
from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QBuffer, QTimer, QUrl, qInstallMessageHandler
from PySide6.QtWebEngineCore import (
    QWebEngineProfile,
    QWebEngineSettings,
    QWebEngineUrlRequestJob,
    QWebEngineUrlScheme,
    QWebEngineUrlSchemeHandler,
)

from anchorlab.ui.surfaces.web.proxy import proxy_socket
from anchorlab.viewmodel.page.files import INDEX, MEDIA_TYPES, assets, media_type_of

SCHEME = "anchorlab"
HOME = QUrl(f"{SCHEME}://web/")

_FLAGS = (
    "--disable-features=DeferRendererTasksAfterInput"  # or every script waits a frame after a click
    " --log-level=3"  # or it logs each desktop service that it misses
)
_EXACT_FLAGS = (
    "--disable-partial-raster"  # or a curve's edge depends on which parts were painted before
    " --ui-disable-partial-swap"  # or a curve that spills past its box leaves a pixel of an earlier frame
)
_CHATTER = re.compile(r"QRhiGles2|create RHI|GPUInfo|GPU vendor|[Vv]ulkan|GLX: |Sandboxing disabled")
_START_MS = 5_000

# Each open window's way from a picture's id to its bytes. A request does not say which page made it.
picture_sources: list[Callable[[str], bytes | None]] = []


class _Files(QWebEngineUrlSchemeHandler):
    def requestStarted(self, job: QWebEngineUrlRequestJob) -> None:
        if found := _content(job.requestUrl().path().removeprefix("/")):
            body = QBuffer(job)
            body.setData(found[1])
            job.reply(found[0].encode(), body)
        else:
            job.fail(QWebEngineUrlRequestJob.Error.UrlNotFound)


def _content(name: str) -> tuple[str, bytes] | None:
    """The media type and the bytes at a path."""
    if name.startswith("pictures/"):
        data = next(filter(None, (source(name.removeprefix("pictures/")) for source in picture_sources)), None)
        return (media_type_of(data), data) if data else None
    path = assets().get(name)
    return (MEDIA_TYPES[path.suffix], path.read_bytes()) if path else ("text/html", INDEX.read_bytes())


def _skip_chatter_at_start() -> None:
    """The engine probes for a GPU as it starts, though it is told to draw without one."""

    def sift(kind: object, context: object, message: str) -> None:
        if not _CHATTER.search(message):
            print(message, file=sys.stderr)

    usual = qInstallMessageHandler(sift)
    QTimer.singleShot(_START_MS, lambda: qInstallMessageHandler(usual))
    atexit.register(qInstallMessageHandler, None)


def configure(flags: str) -> None:
    """Set what the engine reads as it starts, which is when the first profile is made."""
    os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = f"{_FLAGS} {flags} {os.environ.get('QTWEBENGINE_CHROMIUM_FLAGS', '')}"
    proxy_socket()
    _skip_chatter_at_start()


@cache
def profile() -> QWebEngineProfile:
    scheme = QWebEngineUrlScheme(SCHEME.encode())
    scheme.setSyntax(QWebEngineUrlScheme.Syntax.Host)
    scheme.setFlags(QWebEngineUrlScheme.Flag.SecureScheme | QWebEngineUrlScheme.Flag.CorsEnabled)
    QWebEngineUrlScheme.registerScheme(scheme)
    configure(_EXACT_FLAGS)
    shared = QWebEngineProfile.defaultProfile()  # off the record: it writes nothing to disk
    shared.installUrlSchemeHandler(SCHEME.encode(), _Files(shared))
    settings, attribute = shared.settings(), QWebEngineSettings.WebAttribute
    settings.setAttribute(attribute.JavascriptCanAccessClipboard, True)
    for unwanted in (attribute.NavigateOnDropEnabled, attribute.FocusOnNavigationEnabled, attribute.PdfViewerEnabled):
        settings.setAttribute(unwanted, False)
    return shared
