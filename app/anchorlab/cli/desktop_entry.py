"""`anchorlab desktop-entry`, after freedesktop.org's Desktop Entry Specification."""

import re
import sys

import click

from anchorlab.cli.exits import refuse

_ENTRY = """\
[Desktop Entry]
Type=Application
Name=Anchor Lab
Comment=One AI conversation across a desktop chat, an avatar and a web panel
Comment[zh_CN]=同一段 AI 对话，贯穿桌面聊天、虚拟形象和网页
Exec={python} -P -m anchorlab
Icon={icon}
Terminal=false
Categories=Development;
StartupWMClass=anchorlab
"""


@click.command()
@click.option("--remove", is_flag=True, help="Take the entry out again.")
def command(remove: bool) -> None:
    """Put Anchor Lab in your desktop's applications menu (Linux)."""
    from platformdirs import user_data_path

    from anchorlab.fileio import write_atomically
    from anchorlab.viewmodel.theme import APPLICATION_ICON, DESKTOP_ENTRY

    if sys.platform in ("darwin", "win32"):
        refuse(f"Desktop entries are for Linux. Here, make a shortcut that runs: {sys.executable} -m anchorlab")
    entry = user_data_path() / "applications" / f"{DESKTOP_ENTRY}.desktop"
    icon = user_data_path() / "icons" / "hicolor" / "scalable" / "apps" / APPLICATION_ICON.name
    try:
        if remove:
            said = f"Removed {entry}" if entry.exists() else f"There is no entry at {entry}"
            entry.unlink(missing_ok=True)
            icon.unlink(missing_ok=True)
        else:
            said = f"Anchor Lab is now in your applications menu: {entry}"
            # The icon goes by its path, since a desktop's icon cache may not know the name yet.
            text = _ENTRY.format(python=_value(_argument(sys.executable)), icon=_value(str(icon)))
            write_atomically(icon, APPLICATION_ICON.read_bytes())
            write_atomically(entry, text.encode(errors="surrogateescape"))
    except OSError as error:
        refuse(f"{error.filename}: {error.strerror}")
    click.echo(said)


def _argument(word: str) -> str:
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"'


def _value(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\n", "\\n")
