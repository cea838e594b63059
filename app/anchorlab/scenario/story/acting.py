"""Act it out: what a person does in the windows, recorded as happenings."""

from msgspec.structs import replace

from anchorlab.pictures import PictureFile
from anchorlab.protocol import events
from anchorlab.protocol.observer import Observer
from anchorlab.scenario.format import Wait
from anchorlab.scenario.story.beats import Happening
from anchorlab.scenario.story.completion import SETTLED
from anchorlab.scenario.story.edits import WORDS_A_SECOND, happening_of
from anchorlab.scenario.yaml_io.document import Entry
from anchorlab.sim import actions
from anchorlab.sim.world import World

_NOT_WORTH_TELLING = (
    actions.Type,
    actions.LoadPicture,
    actions.Unload,
    actions.ScrollBack,
    actions.Search,
    actions.Input,
)
_INTERRUPTIONS = (actions.Stop, actions.Crash, actions.Cut)


class HappeningRecorder(Observer):
    """Listens to a world until `finish`. A person's pauses are not kept, except that one may cut into an answer."""

    def __init__(self, world: World) -> None:
        self.happenings: list[Happening] = []
        self._world = world
        self._pictures: dict[str, list[PictureFile]] = {}  # in each composer
        self._deltas: int | None = None  # of the answer that is under way
        world.hooks.add(self)

    def finish(self) -> list[Happening]:
        self._world.hooks.remove(self)
        return self.happenings

    def emitted(self, event: events.Event) -> None:
        if isinstance(event, events.TextDelta):
            self._deltas = (self._deltas or 0) + 1
        elif isinstance(event, events.MessageCommitted):
            self._deltas = None

    def acted(self, action: actions.AnyAction) -> None:
        if isinstance(action, actions.AddPicture):
            self._pictures.setdefault(action.surface, []).append(action.file)
        elif isinstance(action, actions.RemovePicture):
            del self._pictures.get(action.surface, [])[action.index : action.index + 1]
        elif isinstance(action, actions.Say):
            pictures = (*action.attach, *self._pictures.pop(action.surface, ()))
            self.happenings.append(happening_of(replace(action, attach=pictures, pace=WORDS_A_SECOND)))
        elif not isinstance(action, _NOT_WORTH_TELLING):
            self._add(action)

    def _add(self, action: actions.AnyAction) -> None:
        last = self.happenings[-1] if self.happenings else None
        if last and isinstance(last.step, actions.Say) and isinstance(action, _INTERRUPTIONS):
            wait = Wait(event="turn.text_delta", count=self._deltas) if self._deltas else SETTLED
            self.happenings[-1] = replace(last, after=(Entry(wait),))
        if last and isinstance(action, actions.Choose) and last.step == actions.Launch(action.surface):
            self.happenings.pop()  # the editor writes that launch
        self.happenings.append(happening_of(action))
