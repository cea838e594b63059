"""An agent's face beside its replies."""

from base64 import b64encode
from functools import lru_cache
from mimetypes import guess_type
from pathlib import Path

from anchorlab.agents.profile import AgentProfile
from anchorlab.viewmodel.theme import ink_on
from anchorlab.viewmodel.view import Portrait


@lru_cache(maxsize=16)
def data_url(path: Path) -> str:
    return f"data:{guess_type(path)[0] or 'application/octet-stream'};base64,{b64encode(path.read_bytes()).decode()}"


def portrait_of(agent: AgentProfile) -> Portrait:
    colour = agent.colours.accent
    return Portrait(
        (agent.name or agent.id)[:1].upper(), colour, ink_on(colour), data_url(agent.picture) if agent.picture else ""
    )
