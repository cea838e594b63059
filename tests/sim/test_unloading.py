from anchorlab.sim import session as sessions
from anchorlab.sim.actions import Launch, Say, ScrollBack, Start
from anchorlab.sim.session import Session
from anchorlab.sim.setup import Setup
from anchorlab.sim.world import World


def talk(session, turns, wait):
    sizes = []
    for turn in range(turns):
        session.act(Say("desktop", f"Message {turn}", reply="Yes.", remember={"last": str(turn)}))
        wait()
        sizes.append(len(session.world.surfaces["desktop"].client.thread.messages))
    return sizes


def begin():
    session = Session(World(Setup()))
    session.set_up([Launch("desktop"), Start("desktop", "trip")])
    return session


def test_a_live_run_keeps_a_bounded_thread_and_scrolling_back_finds_the_rest(monkeypatch):
    now_s = [0.0]
    monkeypatch.setattr(sessions, "wall_s", lambda: now_s[0])
    session = begin()
    session.paused = False

    def wait():
        now_s[0] += 2
        session.tick()

    assert max(talk(session, 450, wait)) < 400
    thread = session.world.surfaces["desktop"].client.thread
    assert max(map(len, (thread.turns, thread.writes, thread.stored))) < 400
    while thread.has_older:
        session.act(ScrollBack("desktop"))
        wait()
    assert [message.position for message in thread.messages] == list(range(900))
    assert talk(session, 1, wait) == [902]
    assert session.world.monitor.violations == []


def test_a_scenario_keeps_every_message_that_it_loaded():
    session = begin()
    assert talk(session, 220, lambda: session.advance(2000))[-1] == 440
