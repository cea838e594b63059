"""Redraws the pictures of gallery.md from the scenarios beside this file: `python docs/gallery/make.py [FOLDER]`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtGui import QColor, QImage, QPainter

from anchorlab.viewmodel.theme import load_theme

HERE = Path(__file__).resolve().parent
GAP_PX, QUALITY = 12, 80
PICTURES = {
    "streaming": ("dark-en", "light-zh"),
    "welcome": ("light-en",),
    "empty": ("dark-zh",),
    "thinking": ("light-en",),
    "memory": ("dark-en",),
    "endings": ("light-en",),
    "away": ("dark-en",),
    "branded": ("light-zh",),
}


def side_by_side(windows, ground):
    width = sum(window.width() + GAP_PX for window in windows) + GAP_PX
    sheet = QImage(width, windows[0].height() + 2 * GAP_PX, QImage.Format.Format_RGB32)
    sheet.fill(QColor(ground))
    with QPainter(sheet) as painter:
        left = GAP_PX
        for window in windows:
            painter.drawImage(left, GAP_PX, window)
            left += window.width() + GAP_PX
    return sheet


def main(out):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for scenario in HERE.glob("*.yaml"):
            text = scenario.read_text("utf-8").replace("../../", f"{HERE.parents[1].as_posix()}/")
            (folder / scenario.name).write_text(text, "utf-8")
        looks = ["--theme", "dark", "--theme", "light", "--locale", "en", "--locale", "zh"]
        subprocess.run([sys.executable, "-m", "anchorlab", "test", folder, "--update", *looks], check=True)
        for state, wanted in PICTURES.items():
            for look in wanted:
                files = [next(folder.rglob(f"*-{look}/{state}-{kind}.png")) for kind in ("desktop", "avatar", "web")]
                sheet = side_by_side([QImage(file) for file in files], load_theme(look.split("-")[0]).backdrop)
                if not sheet.save(str(out / f"{state}-{look}.webp"), quality=QUALITY):
                    sys.exit(f"{out} cannot be written.")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else HERE)
