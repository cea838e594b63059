"""The lab's page in a real browser, used as a person uses it. A subclass speaks one browser's protocol."""

import json

COMPOSER = "document.querySelector('textarea')"


class PhonePage:
    async def until(self, expression):
        await self.js(f"""new Promise(done => {{
          const check = () => ({expression}) && (watcher.disconnect(), clearInterval(timer), done());
          const watcher = new MutationObserver(check), timer = setInterval(check, 100);
          watcher.observe(document, {{subtree: true, childList: true, attributes: true, characterData: true}});
          check();
        }})""")

    async def shows(self, text):
        await self.until(f"document.body.innerText.includes({json.dumps(text)})")

    async def text(self):
        return await self.js("document.body.innerText")

    async def draft(self):
        return await self.js(f"{COMPOSER}.value")

    async def address(self):
        return await self.js("location.pathname")

    async def bubbles(self, selector="article.message"):
        return await self.js(f"[...document.querySelectorAll('{selector} .bubble')].map(each => each.textContent)")

    async def point_of(self, test_id):
        matching = f"[...document.querySelectorAll('[data-testid^=\"{test_id}\"]')]"
        control = f"{matching}.find(each => each.checkVisibility({{visibilityProperty: true}}))"
        await self.bring_to_front()
        await self.until(control)
        box = await self.js(
            f"{control}.scrollIntoView({{block: 'nearest'}}), {control}.getBoundingClientRect().toJSON()"
        )
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    async def tap(self, test_id, times=1):
        """Tap the first control whose id starts so, and wait until the page has handled it."""
        point = await self.point_of(test_id)
        await self.js(f"""void (window.tapped = new Promise(done => {{
          let left = {times};
          addEventListener('click', () => --left || done(), true);
        }}))""")
        for _time in range(times):
            await self.touch(point)
        await self.js("tapped")

    async def type(self, text):
        await self.tap("composer")
        await self.js(f"{COMPOSER}.selectionStart = {COMPOSER}.value.length")
        await self.insert(text)

    async def say(self, text):
        await self.type(text)
        await self.tap("send")

    async def open_list(self):
        if await self.address() != "/":
            await self.tap("toggle-picker")
            await self.until("location.pathname === '/'")

    async def go_to(self, conversation, agent="mira"):
        await self.open_list()
        await self.tap(f"join:{agent}/{conversation}")

    async def has_sent(self, *texts):
        """Wait until the thread's last messages from the user are these."""
        mine = "[...document.querySelectorAll('#rows .message.mine .bubble')].map(each => each.textContent)"
        await self.until(f"JSON.stringify({mine}.slice(-{len(texts)})) === JSON.stringify({json.dumps(texts)})")
