"""Keeping and replaying runs, with no windows."""

import pytest
from tests.helpers.scenarios import ROOT

from anchorlab.protocol.agent import Chunk
from anchorlab.scenario.builtin_stories import stories_in
from anchorlab.scenario.recent_runs import store
from anchorlab.scenario.recent_runs.history import RunHistory
from anchorlab.scenario.save.bundle import open_runner
from anchorlab.scenario.timetravel.live_run import LiveRun
from anchorlab.scenario.timetravel.state import state_of
from anchorlab.sim.actions import Delete, Launch, ModelChunk, Say, Start, UseModel
from anchorlab.sim.session import Session
from anchorlab.sim.world import World

PLAYED = [*stories_in("en"), *stories_in("branded"), ROOT / "tests/fixtures/scenario-format-1.yaml"]


@pytest.fixture
def failures():
    return []


@pytest.fixture
def history(failures):
    history = RunHistory(failures.append)
    yield history
    history.close()


def begin(history, *steps):
    run = LiveRun(Session(World()))
    history.watch(run)
    do(run, Launch("desktop"), Start("desktop", "first"), *steps)
    return run


def do(run, *steps):
    for step in steps:
        run.session.act(step)
        run.session.advance(300)


def reopened(history, run):
    history.save(run)
    history.flush()
    return history.reopen(history.id_of(run)).session.world


@pytest.mark.parametrize("path", PLAYED, ids=lambda path: path.stem)
def test_every_kind_of_step_and_set_up_is_kept(history, failures, path):
    runner = open_runner(path)
    history.watch(run := LiveRun(runner.session))
    runner.run()
    run.session.has_been_used = True
    scope = dict.fromkeys(runner.world.monitor.by_conversation, 0)
    if not run.origin.deleted:
        assert state_of(reopened(history, run), scope) == state_of(runner.world, scope)
    assert failures == []


def test_a_real_models_replies_in_other_conversations_outlast_a_deletion(history):
    def ask(text, reply):
        do(run, Say("desktop", text))
        (turn_id,) = run.session.world.model_agent.waiting
        do(run, ModelChunk(turn_id, Chunk(reply)), ModelChunk(turn_id, Chunk(done=True)))
        history.save(run)

    run = begin(history, UseModel("tiny"))
    ask("about zanzibar", "zanzibar is warm")
    do(run, Start("desktop", "second"))
    ask("Hi", "From the model")
    do(run, Delete("desktop", "first"))
    stored = reopened(history, run).realm_store.messages.rows("mira", "second")
    assert [message.text for message in stored] == ["Hi", "From the model"]
    assert b"zanzibar" not in history.store.path.read_bytes()


def test_a_run_past_the_limit_is_kept_up_to_there_and_that_is_said_once(history, failures, monkeypatch):
    monkeypatch.setattr(store, "RUN_BYTES", 3_000)
    run = begin(history, Say("desktop", "short"))
    for _ in range(3):
        history.save(run)
        do(run, Say("desktop", "long " * 1000))
    assert ([kept.messages for kept in history.listed()], len(failures)) == ([1], 1)
