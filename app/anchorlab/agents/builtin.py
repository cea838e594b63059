"""The agents and reply rules that ship with the lab."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import msgspec
from msgspec.structs import replace

from anchorlab.agents.profile import AgentProfile, Rule


def _read(name: str) -> bytes:
    return (files("anchorlab.resources") / "agents" / f"{name}.yaml").read_bytes()


@cache
def common_rules() -> tuple[Rule, ...]:
    return msgspec.yaml.decode(_read("common"), type=tuple[Rule, ...])


@cache
def _builtin(name: str) -> AgentProfile:
    return msgspec.yaml.decode(_read(name), type=AgentProfile)


def profiles_with(own: Iterable[AgentProfile]) -> dict[str, AgentProfile]:
    """The author's agents, then those built in that they do not replace."""
    profiles = {}
    for profile in own:
        agent_id = profile.id or profile.name.lower()
        fallback = profile.fallback or _builtin("mira").fallback
        profiles[agent_id] = replace(profile, id=agent_id, name=profile.name or agent_id.title(), fallback=fallback)
    return profiles | {name: _builtin(name) for name in ("mira", "kai") if name not in profiles}
