"""A story and its pictures as one file."""

import shutil
import zipfile

import pytest
from PIL import Image
from tests.helpers.story_edits import OpenStory

from anchorlab.scenario.files import scenarios_in
from anchorlab.scenario.format import ScenarioError
from anchorlab.scenario.save import story_archive
from anchorlab.scenario.save.bundle import open_runner, read_playable
from anchorlab.scenario.story import library

STORY = """\
title: Tea  # for Ana
brand: ../shared/brand.yaml
agents:
  - {id: mira, name: Juno, picture: art/juno.png, art: {happy: ../shared/logo.png}}
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: tea}
  - say: {surface: desktop, attach: art/juno.png, reply: [{card: {title: Tea, picture: ../shared/logo.png}}]}
  - wait: settled
  - expect: {surface: desktop, pictures: 2}
"""


@pytest.fixture
def packed(tmp_path):
    """A story file whose sources are gone, as on a colleague's computer."""
    source = tmp_path / "source"
    for name, colour in (("mine/art/juno.png", "red"), ("shared/logo.png", "blue")):
        (source / name).parent.mkdir(parents=True)
        Image.new("RGB", (8, 8), colour).save(source / name)
    (source / "shared/brand.yaml").write_text("name: Leaf\nlogo: logo.png\n")
    (source / "mine/tea.yaml").write_text(STORY)
    (tmp_path / "tea.story").write_bytes(library.packed(source / "mine/tea.yaml"))
    shutil.rmtree(source)
    return tmp_path / "tea.story"


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_it_plays_with_all_its_pictures(packed):
    scenario = read_playable(packed).scenario
    pictures = (scenario.brand.logo, scenario.agents[0].picture, scenario.agents[0].art.happy)
    assert [Image.open(path).getpixel((0, 0)) for path in pictures] == [(0, 0, 255), (255, 0, 0), (0, 0, 255)]
    assert open_runner(packed).run().message == ""
    assert scenarios_in(packed.parent) == [packed]


def test_it_becomes_one_of_my_stories_with_its_comments(packed):
    path = library.create_from(packed)
    assert library.my_stories() == [path]
    assert "# for Ana" in path.read_text()
    assert OpenStory(path).story.header.brand.logo.is_relative_to(path.parent)


@pytest.mark.parametrize(
    "line", ["brand: {logo: OUTSIDE}", "brand: {logo: ../../OUTSIDE}", "brand: OUTSIDE", "agents: pictures/a.png"]
)
def test_it_can_name_no_file_outside_itself(tmp_path, line):
    (outside := tmp_path / "private.yaml").write_text("name: Private\n")
    text = f"{line.replace('OUTSIDE', str(outside))}\nsteps: []\n"
    path = zipped(tmp_path / "a.story", {"story.yaml": text, "pictures/a.png": f"name: A\npicture: {outside}\n"})
    with pytest.raises(ScenarioError, match="only the pictures and fonts inside it"):
        read_playable(path)


def test_only_pictures_and_fonts_are_unpacked(tmp_path):
    names = ("pictures/../../escaped.png", str(tmp_path / "escaped.png"), "pictures/run.sh", "pictures/fine.png")
    path = zipped(tmp_path / "a.story", {"story.yaml": "steps: []\n"} | dict.fromkeys(names, "x"))
    folder = story_archive.unpack(path)[0].parent
    assert sorted(file.name for file in folder.rglob("*.*")) == ["fine.png", "story.yaml"]
    assert not any((place / "escaped.png").exists() for place in (tmp_path, folder.parent))


def test_one_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(story_archive, "UNPACKED_BYTES", 1_000_000)
    members = {"story.yaml": "steps: []\n", "pictures/a.png": bytes(600_000), "pictures/b.png": bytes(600_000)}
    with pytest.raises(ScenarioError, match="limit of 1 MB"):
        read_playable(zipped(tmp_path / "a.story", members))


def test_a_damaged_one_says_so(packed):
    packed.write_bytes(packed.read_bytes()[:200])
    with pytest.raises(ScenarioError, match="this story file is damaged"):
        read_playable(packed)
