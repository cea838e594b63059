"""Taking a deleted conversation out of a kept run, so that the rest of the run still replays."""

from collections.abc import Collection

from msgspec.structs import replace

from anchorlab.protocol import frames
from anchorlab.protocol.values import Key, digest_of
from anchorlab.scenario.format import Expect
from anchorlab.scenario.timetravel.recording import RecordedStep
from anchorlab.sim import actions
from anchorlab.sim.actions import AnyAction
from anchorlab.sim.conversations import conversations_in, keep_only
from anchorlab.sim.setup import Setup
from anchorlab.workspace.files import open_image

BLANK = "[deleted]"


def setup_without(setup: Setup, deleted: Collection[Key]) -> Setup:
    kept = (thread for thread in setup.history if (thread.agent, thread.conversation) not in deleted)
    return replace(setup, history=tuple(kept))


def image_without(image: bytes, deleted: Collection[Key]) -> bytes:
    workspace = open_image(image)
    keep_only(workspace, {anchor.conversation for anchor in conversations_in(workspace)}.difference(deleted))
    return workspace.image()


def step_without(recorded: RecordedStep, deleted: Collection[Key]) -> RecordedStep | None:
    """The step with no word of those conversations, or None if it can be left out."""
    step, conversation = recorded.step, recorded.conversation
    if isinstance(step, Expect):
        may_quote_any = step.shows or step.hides or step.conversations or step.unread or step.notifications
        return None if conversation in deleted or (deleted and may_quote_any) else recorded
    if conversation is None or conversation not in deleted:
        return recorded
    blanked = _blanked(step, f"deleted-{digest_of(conversation)[:8]}")
    return None if blanked is None else replace(recorded, step=blanked, conversation=None)


def _blanked(action: AnyAction, name: str) -> AnyAction | None:
    """Return an action without a deleted conversation's words.

    A numbered request stays, without its words, because later steps name messages by their numbers.
    """
    match action:
        case actions.Start():
            return actions.Start(action.surface, name, action.agent, BLANK)
        case actions.Join():
            return replace(action, conversation=name)
        case actions.Say():
            return actions.Say(action.surface, BLANK, reply=BLANK)
        case actions.Forget() | actions.Resolve():
            return replace(action, key=BLANK)
        case actions.Rename() | actions.RenameConversation():
            return replace(action, title=BLANK, conversation=action.conversation and name)
        case actions.Delete() | actions.DeleteConversation():
            return replace(action, conversation=action.conversation and name)
        case (
            actions.Stop()
            | actions.Retry()
            | actions.Close()
            | actions.Reopen()
            | actions.Approve()
            | actions.Decline()
        ):
            return action
        case actions.Transmit(frame=frames.Numbered() as frame):
            wordless = frames.Retry(frame.request_id, frame.agent_id, name, number=frame.number, oldest=frame.oldest)
            return replace(action, frame=wordless)
    return None
