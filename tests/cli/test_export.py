import base64
import re
import resource
import signal
import subprocess
import sys

import av
import numpy as np
import pytest

from anchorlab.scenario.builtin_stories import stories_in
from anchorlab.scenario.player import Player
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.yaml_io.reader import parse_scenario

STORY = """\
title: <b>Tea & cake</b>
steps:
  - launch: web
  - start: {surface: web, conversation: tea}
  - wait: settled
  - caption: <script>one</script>
  - say: {surface: web, text: Hi, reply: Tea is served}
  - wait: settled
  - wait: 2h
  - caption: Two
"""
EXPORT = [sys.executable, "-m", "anchorlab", "export"]


@pytest.fixture
def export(tmp_path):
    def run(name, text=STORY, *options, **how):
        (tmp_path / "我的 story.yaml").write_text(text, "utf-8")
        command = [*EXPORT, "我的 story.yaml", "-o", name, *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False, **how)

    return run


def story_ms():
    player, shown_ms = Player(Runner(parse_scenario(STORY))), 0
    while player.outcome is None:
        player.advance(1)
        shown_ms += 1
    return shown_ms


def written(folder):
    return sorted(path.name for path in folder.iterdir() if path.suffix != ".yaml")


def test_a_clip_is_silent_1080p_h264_with_every_frame_and_its_captions(export, tmp_path):
    assert export("短片.MP4").returncode == 0
    with av.open(tmp_path / "短片.MP4") as clip:
        (stream,) = clip.streams
        codec = stream.codec_context
        assert (codec.name, codec.width, codec.height, codec.pix_fmt) == ("h264", 1920, 1080, "yuv420p")
        times, ink, phone = [], [], []
        for frame in clip.decode(stream):
            luma = frame.to_ndarray()[:1080]
            times.append(frame.time)
            ink.append(int((luma[940:1040] > 150).sum()))
            phone.append(int((luma[250:800, 780:1140] > 150).sum()))
    assert times == pytest.approx([number / 30 for number in range(len(times))])
    assert len(times) / 30 == pytest.approx(story_ms() / 1000, abs=0.2)
    assert ink[5] > 3 * ink[-1] > 0  # the long caption, then the short one
    assert min(phone[0], phone[-1]) > 300  # the page has painted its text
    assert written(tmp_path) == ["短片.MP4"]


@pytest.mark.parametrize(("aspect", "size"), [("9:16", (1080, 1920)), ("1:1", (1080, 1080))])
def test_one_device_and_one_beat_in_another_shape(export, tmp_path, aspect, size):
    story = STORY.replace("web", "desktop").replace("  - wait: 2h\n", "  - launch: avatar\n  - wait: settled\n")
    assert export("a.mp4", story, "--aspect", aspect, "--beats", "2", "--device", "Desktop").returncode == 0
    with av.open(tmp_path / "a.mp4") as clip:
        frames = [frame.to_ndarray(format="gray") for frame in clip.decode(video=0)]
    assert (frames[0].shape[::-1], len(frames) < 70) == (size, True)
    assert np.abs(frames[0].astype(int) - frames[-1]).max() < 60  # the avatar would have moved


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--beats", "3"), "there is no beat 3; the last is 2"),
        (("--beats", "2-1"), "is no range of beats"),
        (("--device", "avatar"), "there is no device 'avatar'; the story has web"),
        (("--aspect", "4:3"), "is not one of"),
    ],
)
def test_a_choice_that_the_story_cannot_meet_is_refused(export, tmp_path, options, cause):
    result = export("a.mp4", STORY, *options)
    assert (result.returncode, cause in result.stderr, written(tmp_path)) == (2, True, []), result.stderr


def test_a_voice_is_never_downloaded_by_an_export(export, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    result = export("a.mp4", STORY.replace("web", "avatar"), "--voice")
    assert (result.returncode, "anchorlab voice en" in result.stderr, written(tmp_path)) == (2, True, [])


def test_a_gif_lasts_as_long_and_takes_the_theme(export, tmp_path):
    assert export("story.gif", STORY.replace("web", "desktop"), "--theme", "light").returncode == 0
    with av.open(tmp_path / "story.gif") as gif:
        frames = [(frame.time, frame.to_ndarray(format="gray")) for frame in gif.decode(video=0)]
    assert frames[-1][0] == pytest.approx(story_ms() / 1000, abs=0.4)
    assert frames[0][1].shape == (540, 960)
    assert frames[0][1].mean() > 200
    assert not np.array_equal(frames[0][1][60:440], frames[-1][1][60:440])  # the window, and not the caption


def test_a_page_needs_no_other_file_and_keeps_text_as_text(export, tmp_path):
    assert export("story.html").returncode == 0
    page = (tmp_path / "story.html").read_text("utf-8")
    assert re.findall("<span>(.*?)</", page) == ["&lt;script&gt;one&lt;/script&gt;", "Two"]
    assert "2 hours later" in page
    assert "<b>Tea" not in page
    sources = re.findall('(?:src|srcset)="data:image/webp;base64,(.*?)"', page)
    assert [base64.b64decode(source)[8:12] for source in sources] == [b"WEBP"] * 4
    assert not re.search('(src|href)="(?!data:)', page)


@pytest.mark.parametrize(
    ("name", "text", "status", "cause"),
    [
        ("old.mp4", STORY + "  - expect: {surface: web, count: 9}\n", 1, "story.yaml:11: "),
        ("old.mp4", STORY + "  - stop: avatar\n", 2, "story.yaml:11: this step cannot apply"),
        ("old.mp4", STORY + "  - captoin: x\n", 2, "story.yaml:11: there is no verb"),
        ("old.mp4", STORY + "  - repeat: {times: 9999, steps: [caption: x]}\n", 2, "limit of 60 minutes"),
        ("page.html", STORY + "  - repeat: {times: 9999, steps: [caption: x]}\n", 2, "limit of 500 pictures"),
        ("clip.avi", STORY, 2, "must end in one of .mp4, .gif, .html"),
        ("missing/clip.gif", STORY, 2, "cannot be written: No such file or directory"),
        ("old.mp4/clip.gif", STORY, 2, "cannot be written: Not a directory"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_the_old_file(export, tmp_path, name, text, status, cause):
    (tmp_path / "old.mp4").write_text("old")
    result = export(name, text)
    assert (result.returncode, cause in result.stderr) == (status, True), result.stderr
    assert (written(tmp_path), (tmp_path / "old.mp4").read_text()) == (["old.mp4"], "old")


@pytest.mark.parametrize("name", ["clip.mp4", "clip.gif", "clip.html"])
def test_running_out_of_room_leaves_nothing(export, tmp_path, name):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    result = export(name, STORY.replace("web", "desktop"), preexec_fn=limit_files)
    assert "Traceback" not in result.stderr  # fontconfig may complain first, that it cannot write its cache
    assert (result.returncode, result.stderr.splitlines()[-1]) == (2, f"{name}: cannot be written: File too large")
    assert written(tmp_path) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_cancelling_leaves_nothing(tmp_path, number):
    command = [*EXPORT, stories_in("en")[1], "-o", tmp_path / "clip.mp4", "--percent"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if int(line) >= 5)
        assert len(written(tmp_path)) == 1
        process.send_signal(number)
        assert process.wait() == 130
    assert written(tmp_path) == []
