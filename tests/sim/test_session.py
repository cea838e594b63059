import asyncio

from anchorlab.sim import actions
from anchorlab.sim.session import Session
from anchorlab.sim.world import World


def test_the_pacer_runs_the_world_until_asked_to_halt():
    session = Session(World())

    async def live():
        halted = asyncio.Event()
        session.speed, session.paused = 20, False
        session.subscribe(lambda: session.paused and halted.set())
        pacer = asyncio.create_task(session.pace())
        for action in (actions.Launch("web"), actions.Start("web", "trip"), actions.Say("web", "Hi", "one two")):
            session.act(action)
        client = session.world.surfaces["web"].client
        session.halt_when = lambda: client.thread and client.thread.stream and client.thread.stream.text
        await asyncio.wait_for(halted.wait(), 30)
        pacer.cancel()
        return client.thread.stream.text

    assert asyncio.run(live()) == "one "


def test_intercepted_actions_are_not_applied():
    session = Session(World())
    with session.intercept() as intercepted:
        session.act(actions.Launch("web"))
    assert (intercepted, session.world.surfaces) == ([actions.Launch("web")], {})
