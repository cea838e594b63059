"""The voice, on Qt's own mock engine."""

import os
import signal
from types import SimpleNamespace

import pytest
import shiboken6
from PySide6.QtCore import QProcess
from PySide6.QtTextToSpeech import QTextToSpeech

from anchorlab.sim.actions import Crash, Join, Launch, Say, Start, Stop
from anchorlab.ui.automation.driver import read
from anchorlab.ui.automation.qt_input import click
from anchorlab.ui.surfaces.avatar.engine import SpeechEngine
from anchorlab.ui.surfaces.avatar.synthesiser import Phrase, Synthesiser
from anchorlab.viewmodel.look import Look

FIRST, SECOND = "A ship left the harbour at dawn.", "The wind rose and the coast fell away."
STORY = Say("avatar", "Go", reply=f"{FIRST} {SECOND}")


class Overheard(SpeechEngine):
    def say(self, phrase):
        self.heard.append(phrase and phrase.text)
        super().say(phrase)


@pytest.fixture
def engine(request, qapp, qtbot):
    made = Overheard(qapp, getattr(request, "param", "mock"))
    made.heard = []
    qtbot.waitUntil(lambda: made.ready or bool(made.problem))
    yield made
    made.close()
    shiboken6.delete(made)


@pytest.fixture
def rig(engine, make_rig, monkeypatch, tmp_path):
    """It is not paused, yet only the test moves its clock."""
    monkeypatch.setattr("anchorlab.sim.session.time", SimpleNamespace(monotonic=lambda: 0.0))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    made = make_rig(look=Look(audible=True))
    made.session.paused = False
    return made.run(Launch("avatar"), Start("avatar", "trip"), 100)


def play(rig, duration_ms):
    rig.run(*[50] * (duration_ms // 50))


def test_it_speaks_sentence_by_sentence_and_lets_the_last_one_end(rig, engine):
    play(rig.run(STORY), 2000)
    assert engine.heard == [FIRST]
    play(rig, 5000)
    assert engine.heard == [FIRST, SECOND]


@pytest.mark.parametrize("action", [Stop("avatar"), Crash("avatar"), Crash("runtime"), Start("avatar", "other")])
def test_what_silences_it(rig, engine, action):
    play(rig.run(STORY), 1000)
    rig.run(action)
    if action == Crash("runtime"):
        rig.run(Launch("runtime"), 1000)
    play(rig, 3000)
    assert engine.heard == [FIRST, None]


def test_it_goes_on_from_the_word_after_a_pause(rig, engine):
    play(rig.run(STORY), 1850)
    for paused in (True, False):
        rig.session.paused = paused
        rig.run()
    assert engine.heard == [FIRST, None, "harbour at dawn."]


def test_mute_outlasts_a_relaunch(rig, engine):
    play(rig.run(STORY), 1000)
    click(rig.find("toggle-mute", rig.surface_windows.windows["avatar"]))
    play(rig.run(Crash("avatar"), Launch("avatar")), 3000)
    assert engine.heard == [FIRST, None]
    assert rig.find("toggle-mute", rig.surface_windows.windows["avatar"]).accessibleName() == "Unmute"


def test_one_avatar_is_audible_and_another_takes_over(rig, engine):
    play(rig.run(Launch("avatar-2"), Join("avatar-2", "trip"), STORY), 1000)
    assert engine.heard == [FIRST]
    play(rig.run(Crash("avatar")), 3000)
    assert engine.heard == [FIRST, None, SECOND]


@pytest.mark.parametrize("engine", ["absent"], indirect=True)
def test_with_no_engine_it_stays_captioned_and_says_why(rig, engine):
    play(rig.run(STORY), 1000)
    texts = read(rig.surface_windows.windows["avatar"]).texts
    assert FIRST in texts and "Captions only: no speech engine is working" in texts
    assert engine.heard == []


def test_a_slow_voice_finishes_its_sentence_but_stays_within_one_of_the_timeline(qapp, qtbot):
    words, speech = [], QTextToSpeech("mock")
    engine = Synthesiser(speech)
    speech.sayingWord.connect(lambda word, *_: words.append(word))
    for sentence in ("one two", "three"):
        engine.say(Phrase(sentence, False, "", 1, 0))
    qtbot.waitUntil(lambda: "three" in words)
    assert words == ["one", "two", "three"]
    for sentence in ("long " * 500, "skipped", "latest"):
        engine.say(Phrase(sentence, False, "", 1, 0))
    qtbot.waitUntil(lambda: "latest" in words)


def test_the_process_takes_phrases_and_ends_of_its_own_accord(engine):
    for phrase in (Phrase("你好\n", True, "", 0, 0), None, Phrase("Hello", False, "ann", 1, -1)):
        engine.say(phrase)
    engine.process.closeWriteChannel()
    assert engine.process.waitForFinished()
    assert (engine.process.exitStatus(), engine.process.exitCode()) == (QProcess.ExitStatus.NormalExit, 0)


def test_an_engine_that_hangs_holds_nothing_up_and_is_given_up(qapp, qtbot, monkeypatch):
    monkeypatch.setattr("anchorlab.ui.surfaces.avatar.engine._PATIENCE_MS", 50)
    stuck = SpeechEngine(qapp, "mock")
    stuck.process.waitForStarted()
    os.kill(stuck.process.processId(), signal.SIGSTOP)
    stuck.say(Phrase("more than a pipe holds " * 10_000, False, "", 0, 0))
    qtbot.waitUntil(lambda: stuck.process.state() == QProcess.ProcessState.NotRunning)
    assert (stuck.ready, stuck.problem) == (False, "the engine does not answer")
    stuck.close()
    shiboken6.delete(stuck)


def test_an_engine_that_dies_leaves_the_captions(rig, engine, qtbot):
    with qtbot.waitSignal(engine.changed):
        engine.process.kill()
    play(rig.run(STORY), 1000)
    assert {FIRST, "Captions only: no speech engine is working"} <= set(
        read(rig.surface_windows.windows["avatar"]).texts
    )
