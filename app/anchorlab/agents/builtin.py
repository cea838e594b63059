"""The agents and reply rules that ship with the lab."""

from collections.abc import Collection, Iterable
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec
from msgspec.structs import replace

from anchorlab.agents.profile import AgentProfile, Rule
from anchorlab.pictures import PictureFile, picture_from

BUILT_IN = ("mira", "kai")
_PLAIN_FALLBACK = ("Got it. Tell me more.", "I'm with you. What next?", "明白了，请接着说。", "我在听。接下来呢？")


def _read(name: str) -> bytes:
    return (files("anchorlab.resources") / "agents" / f"{name}.yaml").read_bytes()


class _ShippedPicture(PictureFile):
    """A built-in picture. It is read when first shown, so that a reply with no picture does not wait for Pillow."""

    def __init__(self, kind: type, name: str) -> None:
        self.name, self.path = name, None

    def __getattr__(self, missing: str) -> Any:
        if missing not in ("picture", "data"):
            raise AttributeError(missing)
        file = picture_from((files("anchorlab.resources") / "agents" / self.name).read_bytes())
        self.picture, self.data = file.picture, file.data
        return getattr(file, missing)


@cache
def common_rules(stock: bool = True) -> tuple[Rule, ...]:
    """The rules that follow an agent's own. Only a stock agent has the answers that show off the lab."""
    names = ("common", "demo" if stock else "plain")
    return tuple(
        rule
        for name in names
        for rule in msgspec.yaml.decode(_read(name), type=tuple[Rule, ...], dec_hook=_ShippedPicture)
    )


@cache
def _builtin(name: str) -> AgentProfile:
    return msgspec.yaml.decode(_read(name), type=AgentProfile)


def profiles_with(own: Iterable[AgentProfile]) -> dict[str, AgentProfile]:
    """The author's agents, then those built in that they do not replace. A cast that is not stock stands alone."""
    profiles = {}
    for profile in own:
        agent_id = profile.id or profile.name.lower()
        fallback = profile.fallback or (_builtin("mira").fallback if profile.stock else _PLAIN_FALLBACK)
        profiles[agent_id] = replace(profile, id=agent_id, name=profile.name or agent_id.title(), fallback=fallback)
    if not all(profile.stock for profile in profiles.values()):
        return profiles
    return profiles | {name: _builtin(name) for name in BUILT_IN if name not in profiles}


def branded_cast(own: tuple[AgentProfile, ...], named: Collection[str]) -> tuple[AgentProfile, ...]:
    """The agents of a branded story: its own, and a built-in one only if a step has `named` it or there is no other."""
    ids = {profile.id or profile.name.lower() for profile in own}
    borrowed = [name for name in BUILT_IN if name not in ids and (name in named or (not own and name == BUILT_IN[0]))]
    cast = (*own, *(replace(_builtin(name), fallback=()) for name in borrowed))
    return tuple(replace(profile, stock=False) for profile in cast)
