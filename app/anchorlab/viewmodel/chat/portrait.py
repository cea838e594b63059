"""An agent's face beside its replies."""

from base64 import b64encode
from functools import lru_cache
from mimetypes import guess_type
from pathlib import Path

from anchorlab.agents.profile import AgentProfile, Colours
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.theme import ink_on
from anchorlab.viewmodel.view import Portrait


@lru_cache(maxsize=16)
def data_url(path: Path) -> str:
    return f"data:{guess_type(path)[0] or 'application/octet-stream'};base64,{b64encode(path.read_bytes()).decode()}"


def accent_of(agent: AgentProfile, look: Look) -> str:
    """Return an agent's colour: its own, or else the brand's."""
    has_own = agent.colours.accent != Colours().accent
    return look.brand.accent if look.brand and look.brand.accent and not has_own else agent.colours.accent


def portrait_of(agent: AgentProfile, look: Look) -> Portrait:
    colour = accent_of(agent, look)
    return Portrait(
        (agent.name or agent.id)[:1].upper(), colour, ink_on(colour), data_url(agent.picture) if agent.picture else ""
    )
