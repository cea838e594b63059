"""The words that a surface's window would show, for `expect: {shows}` in a run with no windows."""

import re
from collections.abc import Iterator
from html import unescape

from anchorlab.sim.surface_kinds import surface_kind
from anchorlab.sim.world import World
from anchorlab.viewmodel.avatar.scene import moment_at
from anchorlab.viewmodel.chat.presenter import SurfacePresenter
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import crashed_notice, labels, surface_title
from anchorlab.viewmodel.view import MessageView, SurfaceView


def texts_on(world: World, surface: str, look: Look | None) -> tuple[str, ...]:
    """As if every row were in view and every panel open."""
    look, simulated = look or Look(), world.surfaces.get(surface)
    if simulated is None or simulated.client is None:
        return _crashed_texts(surface, look) if simulated and simulated.status == "crashed" else ()
    now_ms = world.clock.now_ms
    view = SurfacePresenter(surface, look).view(
        simulated.client, now_ms, simulated.frozen, world.surfaces, world.profiles
    )
    texts = [*_view_texts(view, labels(look))]
    if surface_kind(surface) == "avatar":
        moment = moment_at(simulated.client, view, now_ms, look)
        texts += [moment.status.text if moment.status else "", moment.utterance.text if moment.utterance else ""]
    return tuple(filter(None, texts))


def _crashed_texts(surface: str, look: Look) -> tuple[str, ...]:
    notice, relaunch = crashed_notice(surface, look)
    return surface_title(surface, look), f"{notice.title} {relaunch.label}", notice.body


def _view_texts(view: SurfaceView, words: dict[str, str]) -> Iterator[str]:
    yield from (words["send"], words["continue-on"] if view.continue_on else "")
    yield from (view.title, view.caught_up, view.composer.draft or view.composer.placeholder)
    yield from (badge.text for badge in (view.anchor, view.connection, *view.banners) if badge)
    yield from (control.label for control in view.controls())
    if view.notice:
        yield from (view.notice.title, view.notice.body)
    for group in view.groups:
        yield from (group.name, group.label)
        yield from (text for item in group.conversations for text in (item.preview, item.attached))
    for fact in view.facts:
        yield from (fact.key, fact.value, fact.state.text, fact.detail)
    for row in (*view.messages, *view.tail):
        yield from _row_texts(row)
        yield words["reasoning"] if row.reasoning else ""


def _row_texts(row: MessageView) -> Iterator[str]:
    yield from (unescape(re.sub(r"<[^>]*>", "", block.replace("<br>", "\n"))) for block in row.blocks)
    yield from (row.meta, row.reasoning, row.status.text if row.status else "")
    yield from (fact.chip.text for fact in row.facts)
