"""What is on a surface's screen while no menu or panel is open, for the checks of a run with no windows.

What is scrolled out of view counts. A test compares these lists with what the windows paint.
"""

from collections.abc import Iterable, Iterator

from anchorlab.sim.surface_kinds import kind_of
from anchorlab.sim.world import World
from anchorlab.surface.client import SurfaceClient
from anchorlab.viewmodel.avatar.exchange import exchange_of
from anchorlab.viewmodel.avatar.scene import captions, moment_at, shown_status
from anchorlab.viewmodel.chat.conversations import welcome_controls
from anchorlab.viewmodel.chat.markdown import render_lines
from anchorlab.viewmodel.chat.plain_text import plain_text
from anchorlab.viewmodel.chat.presenter import SurfacePresenter
from anchorlab.viewmodel.chat.status import shows_connection
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import crashed_notice, dotted, labels, picker_notice, surface_title
from anchorlab.viewmodel.view import (
    Badge,
    CardView,
    Control,
    LockView,
    MessageView,
    Notice,
    PartView,
    Shown,
    SurfaceView,
    TextView,
    ToolView,
    WaveView,
)

WIDE_PX = 620  # from here on, a chat window has room for its list beside the thread

Worded = str | Badge | Control | Notice | None


def _view_of(world: World, client: SurfaceClient, look: Look) -> SurfaceView:
    running = [name for name, surface in world.surfaces.items() if surface.client]
    frozen = world.surfaces[client.name].frozen
    return SurfacePresenter(client.name, look).view(client, world.clock.now_ms, frozen, running, world.profiles)


def shown_on(world: World, surface: str, look: Look | None, *, with_texts: bool) -> Shown:
    """The texts, question, pictures, list and notifications that the surface's window would be read to have."""
    look, simulated = look or Look(), world.surfaces.get(surface)
    texts = texts_on(world, surface, look) if with_texts else ()
    if simulated is None or simulated.client is None:
        return Shown(texts=texts)
    view = _view_of(world, simulated.client, look)
    rows = (row for row in (*view.messages, *view.tail) if row.kind in ("message", "streaming"))
    return Shown(
        texts=texts,
        asking=view.asking,
        pictures=sum(row.arrived_pictures for row in rows),
        conversations=tuple(item.title for item in view.recent()),
        unread=tuple(item.conversation for item in view.recent() if item.unread),
        notifications=tuple(shown.text for shown in view.lock.notifications) if view.lock else (),
    )


def texts_on(world: World, surface: str, look: Look) -> tuple[str, ...]:
    simulated = world.surfaces.get(surface)
    if simulated is None or simulated.client is None:
        return _texts(_crashed(surface, look)) if simulated and simulated.status == "crashed" else ()
    view, screen = _view_of(world, simulated.client, look), kind_of(surface).screen
    if view.lock:
        return _texts(_lock_screen(view.lock))
    if screen == "page":
        return _texts(_page(view, look))
    if screen == "avatar" and view.conversation:
        return _texts((*_frame(view, look), *_scene(view, simulated.client, world.clock.now_ms, look)))
    return _texts(_chat(view, look, wide=screen == "chat" and kind_of(surface).size[0] >= WIDE_PX))


def _texts(things: Iterable[Worded]) -> tuple[str, ...]:
    texts: list[str] = []
    for thing in filter(None, things):
        if isinstance(thing, Notice):
            texts += thing.title, thing.body
        else:
            texts.append(thing if isinstance(thing, str) else thing.text if isinstance(thing, Badge) else thing.label)
    return tuple(filter(None, texts))


# Parts that every surface shows alike


def _crashed(surface: str, look: Look) -> Iterator[Worded]:
    notice, relaunch = crashed_notice(surface, look)
    yield from (surface_title(surface, look), f"{notice.title} {relaunch.label}", notice)


def _lock_screen(lock: LockView) -> Iterator[Worded]:
    yield from (lock.date, lock.time, lock.unlock, "" if lock.notifications else lock.empty)
    for shown in lock.notifications:
        yield from (shown.sender, shown.title, shown.when, shown.text)
        yield from shown.controls


def _frame(view: SurfaceView, look: Look) -> Iterator[Worded]:
    yield from (view.title, view.anchor, *view.banners)
    yield view.connection if shows_connection(view, look) else None
    yield from (view.caught_up, view.composer.draft or view.composer.placeholder, view.composer.stop)
    yield labels(look)["send"]


def _tool(tool: ToolView) -> Iterator[Worded]:
    yield from (tool.question, tool.status, *tool.controls, tool.step, tool.detail)


def _part(part: PartView | None) -> Iterator[Worded]:
    match part:
        case TextView():
            yield from map(plain_text, part.blocks)
        case CardView():
            yield from (part.title, *part.lines, *_part(part.tool))
        case ToolView():
            yield from _tool(part)
        case WaveView():
            yield part.length


def _footer(row: MessageView) -> Iterator[Worded]:
    yield from (row.meta, row.status, *(fact.chip for fact in row.facts), *row.controls)


def _row(row: MessageView, look: Look) -> Iterator[Worded]:
    if row.reasoning:
        yield labels(look)["reasoning"]
        yield from map(plain_text, render_lines(row.reasoning) if row.reasoning_is_open else ())
    for part in row.parts:
        yield from _part(part)
    yield from (*map(plain_text, row.blocks), *_footer(row))


def _thread(view: SurfaceView, look: Look) -> Iterator[Worded]:
    yield view.older and (labels(look)["loading-older"] if view.loading_older else view.older)
    for row in (*view.messages, *view.tail):
        yield from _row(row, look)


def _list(view: SurfaceView, look: Look) -> Iterator[Worded]:
    if view.search:
        yield from (view.search.query or labels(look)["search"], view.search.note)
    for group in view.groups:
        yield from (dotted(group.name, group.label), group.start)
        for item in group.conversations:
            yield from (item.title, item.preview, item.note or item.attached)


# Each layout


def _chat(view: SurfaceView, look: Look, *, wide: bool) -> Iterator[Worded]:
    words = labels(look)
    yield from (*_frame(view, look), *_thread(view, look))
    if wide:
        yield from (*_list(view, look), words["open-by-id"], words["continue-on"] if view.continue_on else None)
    if view.conversation:
        yield view.notice
    elif view.has_conversations and not wide:
        yield from (picker_notice(True, look).title, *_list(view, look), words["open-by-id"])
    else:
        yield from (picker_notice(view.has_conversations, look), words["open-by-id"])
        yield from welcome_controls(view, look)


def _scene(view: SurfaceView, client: SurfaceClient, now_ms: int, look: Look) -> Iterator[Worded]:
    exchange, moment = exchange_of(view, look), moment_at(client, view, now_ms, look)
    yield from (shown_status(exchange, moment, look), *(line.text for line in captions(exchange, moment)))
    yield from _part(exchange.held)
    if tool := exchange.tool:
        yield from (tool.status, *tool.controls, tool.step, tool.detail)
    yield from _row(exchange.row, look) if exchange.row else ()
    yield from _footer(exchange.footer) if exchange.footer else ()


def _page(view: SurfaceView, look: Look) -> Iterator[Worded]:
    yield from (*_frame(view, look), *_thread(view, look))
    if not view.conversation:
        yield from (*_list(view, look), labels(look)["open-by-id"])
    if view.conversation or not view.has_conversations:
        yield view.notice
