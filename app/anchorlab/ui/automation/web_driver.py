"""Does a scenario's steps through the web page's controls, and reads what the page shows."""

import msgspec

from anchorlab.sim import actions
from anchorlab.ui.automation import web_input
from anchorlab.ui.automation.reading import PaintedItem, PaintedRow, with_list, with_locked_question, with_rows
from anchorlab.ui.surfaces.web.window import WebWindow
from anchorlab.ui.surfaces.window import Unreachable
from anchorlab.viewmodel.view import Shown


class _Page(msgspec.Struct):
    """What resources/web/read.js reports."""

    controls: Shown
    rows: list[PaintedRow]
    listed: list[PaintedItem]


def perform(window: WebWindow, action: actions.Action) -> None:
    assert window.view is not None
    browser = window.browser
    window.wait_for_frame()  # the engine drops input until it has painted
    if control := window.view.control_for(action):
        web_input.click(browser, control.id)
        if control.prompt:
            if isinstance(action, actions.Rename):
                web_input.type_text(browser, "prompt-text", action.title)
            web_input.click(browser, "prompt-accept")
        elif isinstance(action, actions.Forget | actions.Resolve):  # the memory sheet stays open for the next fact
            web_input.click(browser, "toggle-details")
    elif isinstance(action, actions.Search):
        web_input.type_text(browser, "search", action.text)
        if window.view.conversation:
            web_input.click(browser, "toggle-picker")
    elif isinstance(action, actions.AddPicture):
        web_input.drop_file(browser, action.file.stored_name, action.file.data)
        window.picture_loader.finish()
    elif isinstance(action, actions.Type | actions.Say):
        web_input.type_text(browser, "composer", action.text)
        if isinstance(action, actions.Say):
            web_input.click(browser, "send")
    elif isinstance(action, actions.Start | actions.Join):
        web_input.type_text(browser, "conversation-id", action.conversation)
        browser.ask("choose", "agent-id", action.agent)
        web_input.click(browser, "start-by-id" if isinstance(action, actions.Start) else "join-by-id")
    else:
        raise Unreachable(f"the page has no control for {action}")


def read(window: WebWindow) -> Shown:
    assert window.view is not None
    page = msgspec.convert(window.browser.ask("read"), _Page)
    shown = with_rows(page.controls, window.view, {row.id: row for row in page.rows})
    return with_locked_question(with_list(shown, window.view, page.listed), window.view)
