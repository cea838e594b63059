"""A phone is used at random while its network and its lab fail. What arrived is then read over the wire.

`RANDOM_TAPS=SEEDS:STEPS`, such as `20:150`, makes a longer run.
"""

import asyncio
import os
import signal
from collections import defaultdict
from random import Random

import pytest
from tests.helpers.chromium import chromium
from tests.helpers.gateway import PATIENCE_S
from tests.helpers.network import network_to
from tests.helpers.served_process import served_process

SEEDS, STEPS = map(int, os.environ.get("RANDOM_TAPS", "1:70").split(":"))
NAMED = ("trip", "shop", "work")
ON_SCREEN = "[location.pathname, document.querySelector('[data-testid=anchor]')?.textContent]"


class Person:
    def __init__(self, seed, open_tab, server, network):
        self.random, self.open_tab, self.server, self.network = Random(seed), open_tab, server, network
        self.pages, self.is_broken, self.words = [], False, 0
        self.sent = defaultdict(list)  # by the address that was on screen
        self.sent_by_page = defaultdict(list)
        self.drafts = defaultdict(dict)  # by page and address

    async def step(self):
        moves = {self.send: 9, self.type: 3, self.switch: 6, self.start: 1, self.back: 1, self.double_tap: 1}
        if self.is_broken:
            moves |= {self.heal: 3, self.close: 1}
        else:
            moves |= {
                self.reload: 2,
                self.duplicate: 1,
                self.close: 1,
                self.cut: 2,
                self.lose_answers: 1,
                self.stall: 1,
                self.kill: 0.7,
            }
        move = self.random.choices([*moves], [*moves.values()])[0]
        page = self.random.choice(self.pages)
        print(move.__name__, page.target[:4])
        await move(page)

    async def where(self, page):
        address, title = await page.js(ON_SCREEN)
        assert title == address.rpartition("/")[2] or title not in NAMED, "the address and the header disagree"
        return address

    async def type(self, page):
        address, before = await self.where(page), await page.draft()
        assert before == self.drafts[page].get(address, before), "a draft changed by itself"
        self.words += 1
        await page.type(word := f"w{self.words} ")
        self.drafts[page][address] = before + word

    async def send(self, page, times=1):
        await self.type(page)
        address = await self.where(page)
        text, self.drafts[page][address] = self.drafts[page][address], ""
        await page.tap("send", times)
        if address == "/":
            await page.until("location.pathname !== '/'")
        self.sent[address := await self.where(page)].append(text)
        self.sent_by_page[page, address].append(text)

    async def double_tap(self, page):
        await self.send(page, times=2)

    async def switch(self, page):
        await page.go_to(self.random.choice(NAMED))

    async def start(self, page):
        await page.open_list()
        await page.tap(f"new:{self.random.choice(['mira', 'kai'])}")

    async def back(self, page):
        if await page.address() != "/":
            await page.js("history.back()")
            await page.until("location.pathname === '/' && !document.querySelector('[data-testid=anchor]')")

    async def reload(self, page):
        await page.reload()

    async def duplicate(self, page):
        if len(self.pages) < 3:
            self.pages.append(await page.duplicate())

    async def close(self, page):
        address = await page.address()
        self.pages.remove(page)
        await page.close()
        if not self.pages:
            await self.heal(page)
            self.pages.append(await self.open_tab(self.network.url(address)))
            assert not self.drafts[page].get(address) or await self.pages[0].draft(), "a closed tab's draft is gone"

    async def cut(self, page):
        self.is_broken = True
        self.network.cut()

    async def lose_answers(self, page):
        self.is_broken = True
        self.network.lose_answers()

    async def stall(self, page):
        self.is_broken = True
        self.server.process.send_signal(signal.SIGSTOP)

    async def kill(self, page):
        self.is_broken = True
        await self.server.kill()

    async def heal(self, page):
        self.is_broken = False
        self.network.heal()
        if self.server.process is None:
            await self.server.start()
        self.server.process.send_signal(signal.SIGCONT)


@pytest.mark.interop
@pytest.mark.timeout(0)  # each step has its own patience, so a run may be as long as is asked
@pytest.mark.parametrize("seed", range(SEEDS))
def test_each_message_arrives_once_in_the_conversation_that_was_on_screen(tmp_path, seed):
    asyncio.run(use_at_random(tmp_path, seed))


async def use_at_random(tmp_path, seed):
    async with (
        chromium(tmp_path / "chromium") as open_tab,
        served_process(tmp_path / "lab.sqlite") as server,
        network_to(server.link) as network,
    ):
        await server.open(*NAMED)
        person = Person(seed, open_tab, server, network)
        person.pages.append(await open_tab(network.url("/c/mira/trip")))
        for _step in range(STEPS):
            await person.step()
        await person.heal(None)
        last = await open_tab(network.url("/"))
        await last.until('!Object.keys(localStorage).some(name => /"type":"say"/.test(localStorage[name]))')
        expected = {address: sorted(texts) for address, texts in person.sent.items()}
        deadline = asyncio.get_running_loop().time() + PATIENCE_S
        while True:
            said = await server.said()
            arrived = {address: sorted(texts) for address, texts in said.items() if texts}
            if arrived == expected or asyncio.get_running_loop().time() > deadline:
                break
        assert arrived == expected
        for (_page, address), texts in person.sent_by_page.items():
            assert [text for text in said[address] if text in texts] == texts, "a tab's messages changed order"
        assert [error for page in person.pages for error in page.logged("Runtime.exceptionThrown")] == []
