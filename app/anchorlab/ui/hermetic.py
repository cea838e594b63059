"""Makes screenshots independent of the machine's settings, by clearing the environment variables that affect them.

Qt, fontconfig and Chromium read the environment once, as they start.
"""

import os
import time

# Scale, style, theme, input method, font rendering and language.
_HOST_PREFIXES = ("QT_", "QTWEBENGINE", "QSG_", "QML", "FONTCONFIG_", "FC_", "FREETYPE_", "GTK_", "GDK_", "KDE_", "LC_")
_HOST_NAMES = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE", "DESKTOP_SESSION", "LANGUAGE")
_KEPT = ("QTWEBENGINE_DISABLE_SANDBOX",)  # says where Chromium may run, and changes no pixel
_CHROMIUM_FLAGS = "--disable-gpu --force-color-profile=srgb"


def pin_environment() -> None:
    """Clear and set the variables.

    Call it before `create_application(offscreen=True)`, which pins the platform and the fonts.
    """
    for name in list(os.environ):
        if (name.startswith(_HOST_PREFIXES) or name in _HOST_NAMES) and name not in _KEPT:
            del os.environ[name]
    os.environ.update(LANG="C.UTF-8", TZ="UTC", QTWEBENGINE_CHROMIUM_FLAGS=_CHROMIUM_FLAGS)
    if hasattr(time, "tzset"):  # not on Windows
        time.tzset()
