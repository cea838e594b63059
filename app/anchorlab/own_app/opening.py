"""Getting an app ready for runs: starting it, and logging in."""

from contextlib import suppress

from anchorlab.own_app.app_under_test import AppUnderTest
from anchorlab.own_app.device import Storage
from anchorlab.own_app.errors import CannotTry
from anchorlab.own_app.network.link import Link
from anchorlab.own_app.page import Page


class CannotOpen(Exception):
    """The app could not be made ready. The picture is what a browser saw at its address."""

    def __init__(self, error: CannotTry, picture: bytes | None) -> None:
        super().__init__(str(error))
        self.picture = picture


async def open_app(app: AppUnderTest) -> None:
    """Start the app and log in. Raises `CannotOpen`. Close the app in any case."""
    page = None
    try:
        await app.start()
        if app.app.login:
            page = Page("desktop", app, Link(), Storage())
            await page.open(app.app.address)
            await page.log_in()
            app.login = await page.device.storage()
    except CannotTry as error:
        picture = None
        with suppress(CannotTry):
            if page is None:
                page = Page("desktop", app, Link(), Storage())
                await _glance(page, app.app.address)
            picture = await page.picture()
        raise CannotOpen(error, picture) from error
    finally:
        if page is not None:
            page.close()


async def _glance(page: Page, address: str) -> None:
    page.device.open(address)
    await page.until(lambda: page.view.is_loaded and page.view.thread, 2)
