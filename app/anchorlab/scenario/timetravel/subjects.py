"""Which conversation each step of a run is about, so that its words can be erased with that conversation."""

from anchorlab.protocol.agent import Prompt
from anchorlab.protocol.frames import Ping, Request
from anchorlab.protocol.values import Key
from anchorlab.scenario.format import Expect
from anchorlab.sim import actions
from anchorlab.sim.actions import Action
from anchorlab.sim.world import World

_ABOUT_NO_CONVERSATION = (actions.Leave, actions.Quit, actions.Lock, actions.Unlock)


class Subjects:
    def __init__(self) -> None:
        self._of_surface: dict[str, Key] = {}  # where each last was: its refused messages stay with it
        self._of_turn: dict[str, Key] = {}

    def note_prompt(self, prompt: Prompt) -> None:
        self._of_turn[prompt.turn.turn_id] = prompt.anchor.conversation

    def of(self, step: Action | Expect, world: World) -> Key | None:
        """Return the conversation that a step is about.

        Call it for each step in turn, just after the step was applied.
        """
        if isinstance(step, actions.ModelChunk):
            return self._of_turn.get(step.turn_id)
        if isinstance(step, actions.Transmit):
            if isinstance(step.frame, Request) and step.frame.conversation_id:
                self._of_surface[step.surface] = step.frame.conversation
            return self._of_surface.get(step.surface) if not isinstance(step.frame, Ping) else None
        name = getattr(step, "surface", None) or getattr(step, "node", "")
        if (surface := world.surfaces.get(name)) and surface.client and surface.client.conversation:
            self._of_surface[name] = surface.client.conversation
        if conversation := getattr(step, "conversation", None):
            return getattr(step, "agent", actions.DEFAULT_AGENT), conversation
        if isinstance(step, actions.OnSurface | Expect) and not isinstance(step, _ABOUT_NO_CONVERSATION):
            return self._of_surface.get(name)
        return None
