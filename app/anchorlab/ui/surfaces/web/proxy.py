"""The one way out for the web engine. Chromium takes its proxy as it starts, so the port is set aside beforehand."""

import atexit
import os
import socket
from functools import cache


@cache
def proxy_socket() -> socket.socket:
    """Bound and not listening: nothing gets out until a relay listens on it. Call it before the engine starts."""
    reserved = socket.socket()
    reserved.bind(("127.0.0.1", 0))
    atexit.register(reserved.close)
    proxy = f"--proxy-server=http://127.0.0.1:{reserved.getsockname()[1]} --proxy-bypass-list=<-loopback>"
    os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = f"{os.environ.get('QTWEBENGINE_CHROMIUM_FLAGS', '')} {proxy}"
    return reserved
