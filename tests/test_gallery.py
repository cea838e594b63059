import subprocess
import sys

from tests.helpers.scenarios import ROOT

GALLERY = ROOT / "docs" / "gallery"


def test_the_gallerys_scenarios_pass_in_every_look_and_give_its_pictures(tmp_path):
    subprocess.run([sys.executable, GALLERY / "make.py", tmp_path], check=True)
    assert {path.name for path in tmp_path.iterdir()} == {path.name for path in GALLERY.glob("*.webp")}
