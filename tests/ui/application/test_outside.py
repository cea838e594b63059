"""The lab with a real socket and a real model's endpoint behind it."""

import secrets
from contextlib import asynccontextmanager

import aiohttp
from tests.helpers.control_room import Person
from tests.helpers.gateway import Client, until
from tests.helpers.model_server import FINISH, stand_in
from yarl import URL

from anchorlab.agents.model_settings import ModelSettings
from anchorlab.sim.actions import Say
from anchorlab.viewmodel.theme import RESOURCES


@asynccontextmanager
async def live_lab(path):
    person = Person(surfaces=("desktop",))
    try:
        person.arrive(path).lab.session.speed = 20
        yield person
    finally:
        await person.lab.close()


async def serving_link(person):
    person.choose("menu", "phone")
    await person.lab.connections._work
    person.click("done")
    return URL(person.lab.connections.gateway.link)


def test_a_connected_program_is_on_the_map_takes_faults_and_is_rewound(loop, tmp_path):
    async def visit():
        async with live_lab(tmp_path / "saved.sqlite") as person, aiohttp.ClientSession() as http:
            link, key = await serving_link(person), secrets.token_hex(16)
            url = link.with_path("/v1/wire", keep_query=True).update_query(kind="web", key=key)
            client = Client(await http.ws_connect(url), key)
            name = (await client.next())["surface"]
            await client.ask("attach", "a", "first")
            await client.ask("say", "b", "first", number=1, text="my seat is aisle")
            await client.next("turn.completed")
            assert person.reads(f"node-{name}") == "Web app 1: live"
            await until(person.lab.session, lambda: person.sees("desktop").messages[1:])
            before_ms = person.world.clock.now_ms - 1

            person.click(f"node-{name}", "cut")
            await client.closed()
            assert person.reads(f"node-{name}") == "Web app 1: cut"
            person.lab.run.seek(before_ms)
            assert person.reads(f"node-{name}") == "Web app 1: live"
            assert person.sees("desktop").messages[0] == "my seat is aisle"
        async with live_lab(tmp_path / "saved.sqlite") as person:
            assert await serving_link(person) == link

    loop.run(visit())


def test_a_real_model_sits_out_a_story_and_answers_again_afterwards(loop, tmp_path):
    async def visit():
        async with stand_in(["From the model.", FINISH]) as model, live_lab(tmp_path / "saved.sqlite") as person:
            lab = person.lab
            lab.connections.use_model(ModelSettings(model.url, "tiny"))
            person.features.stories.play(RESOURCES / "stories" / "flaws" / "apply-duplicates.yaml")
            assert person.world.model_agent.model == ""
            person.choose("keeping", "saved")
            lab.apply([Say("desktop", "hello")])
            await until(lab.session, lambda: person.sees("desktop").messages[-1:] == ("From the model.",))

    loop.run(visit())
