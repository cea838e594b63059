"""The natural voice with the real Piper and a voice from Hugging Face."""

import subprocess

import av
import numpy as np
import pytest
from tests.helpers.own_app import ANCHORLAB

from anchorlab.export.frames import frame_durations
from anchorlab.export.soundtrack import Soundtrack
from anchorlab.scenario.player import Player
from anchorlab.scenario.runner import Runner
from anchorlab.scenario.yaml_io.reader import parse_scenario
from anchorlab.viewmodel.stories.formats import ExportOptions
from anchorlab.voice.recordings import SAMPLE_RATE

pytestmark = pytest.mark.interop

STORY = """\
steps:
  - launch: avatar
  - start: {surface: avatar, conversation: sea}
  - wait: settled
  - say: {surface: avatar, text: Go, reply: A ship left the harbour at dawn. The wind rose and the coast fell away.}
  - wait: 1.5s
"""


@pytest.fixture(autouse=True)
def voice(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    subprocess.run([*ANCHORLAB, "voice", "en"], check=True)


def heard_and_seen_ms(text):
    """When there is sound, and when the avatar is shown speaking."""
    player, soundtrack, seen = Player(Runner(parse_scenario(text))), Soundtrack(""), []
    for number, _ in enumerate(frame_durations(player, 20, ExportOptions())):
        soundtrack.listen(player, number * 50)
        if player.avatars.left_ms:
            seen.append(number * 50)
    soundtrack.record()
    return [at_ms for at_ms in range(0, 20_000, 50) if soundtrack.mouths(at_ms).get("avatar", 0) > 0.05], seen


def test_the_voice_begins_and_ends_with_the_speech_even_while_the_clock_is_held():
    heard, seen = heard_and_seen_ms(STORY)
    assert len(seen) * 50 > 4000
    assert heard[0] == pytest.approx(seen[0], abs=150)
    # Piper's pace varies from run to run, and a sentence that ends early is not stretched. The last has about 2.8 s.
    assert seen[-1] - 1400 < heard[-1] < seen[-1] + 600


def test_a_crash_cuts_it_off():
    heard, seen = heard_and_seen_ms(STORY + "  - crash: avatar\n  - wait: 5s\n")
    assert seen[0] + 500 < heard[-1] <= seen[-1] + 100


def test_a_clip_holds_the_sound(tmp_path):
    (tmp_path / "story.yaml").write_text(STORY)
    subprocess.run(
        [*ANCHORLAB, "export", "story.yaml", "-o", "a.mp4", "--voice", "--aspect", "1:1"], cwd=tmp_path, check=True
    )
    with av.open(tmp_path / "a.mp4") as clip:
        seconds = clip.streams.video[0].frames / 30
        sound = np.concatenate([frame.to_ndarray()[0] for frame in clip.decode(audio=0)])
    assert len(sound) / SAMPLE_RATE == pytest.approx(seconds, abs=0.1)
    assert np.abs(sound[: SAMPLE_RATE // 2]).max() < 0.01 and np.abs(sound).max() > 0.4
