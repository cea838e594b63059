"""Imports PySide6 for a process of the lab's own."""

import builtins


def import_qt() -> None:
    """Import PySide6 and take out its import hook. Call it before anything else imports Qt.

    The hook serves `from __feature__ import ...`, which the lab does not use. It reads the source of every module that
    is imported after it, which is a sixth of the time to the first window.
    """
    usual = builtins.__import__
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = usual
