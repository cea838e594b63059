"""The kinds of surface, one row each. A surface is named by its kind and an optional suffix: `web`, `web-2`."""

from typing import Literal

from msgspec import Struct


class SurfaceKind(Struct, frozen=True, kw_only=True):
    title: str  # in English; `surface_title` translates it
    icon: str  # its name in resources/themes/icons.json
    window: str  # `module:class`. It is imported when first opened, because the web engine is slow to load
    size: tuple[int, int]  # of a new window
    device: Literal["laptop", "display", "phone"]  # what the stage draws around it
    screen: Literal["chat", "avatar", "page"] = "chat"  # which layout its window has. Only an avatar speaks
    owned: str = ""  # what a product calls it, in English


def _(title: str) -> str:
    """Mark a title for the catalogues. It is translated when it is shown."""
    return title


SURFACE_KINDS = {
    "desktop": SurfaceKind(
        title=_("Desktop"),
        icon="desktop",
        window="anchorlab.ui.surfaces.chat.window:ChatWindow",
        size=(800, 530),
        device="laptop",
        owned=_("your laptop"),
    ),
    "avatar": SurfaceKind(
        title=_("Avatar"),
        icon="avatar",
        window="anchorlab.ui.surfaces.avatar.window:AvatarWindow",
        size=(380, 530),
        device="display",
        screen="avatar",
        owned=_("your display"),
    ),
    "web": SurfaceKind(
        title=_("Web"),
        icon="web",
        window="anchorlab.ui.surfaces.web.window:WebWindow",
        size=(340, 530),
        device="phone",
        screen="page",
        owned=_("your phone"),
    ),
}


def surface_kind(surface: str) -> str:
    """The name of a surface's kind: `web` for `web-2`."""
    return surface.partition("-")[0]


def kind_of(surface: str) -> SurfaceKind:
    return SURFACE_KINDS[surface_kind(surface)]


def surface_order(surface: str) -> tuple[int, int, str]:
    """A sort key: by kind as the table lists them, then `web-2` before `web-10`. Unknown kinds come last."""
    kinds, kind = list(SURFACE_KINDS), surface_kind(surface)
    return kinds.index(kind) if kind in kinds else len(kinds), len(surface), surface


def kind_names() -> str:
    """The kinds for a help text or an error: "desktop, avatar or web"."""
    *others, last = SURFACE_KINDS
    return f"{', '.join(others)} or {last}"
