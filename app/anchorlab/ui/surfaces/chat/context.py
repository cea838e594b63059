"""What the rows of one conversation share with their window."""

from collections.abc import Callable
from dataclasses import dataclass, field

from anchorlab.agents.profile import AgentProfile
from anchorlab.ui.widgets.basic import Button, control_button
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Control, PictureView


@dataclass
class RowContext:
    look: Look
    press: Callable[[Control], None]
    show_memory: Callable[[], None]
    picture_bytes: Callable[[str], bytes | None]
    show_picture: Callable[[PictureView], None]
    copy: Callable[[str], None]
    tone: str = "accent"
    agent: AgentProfile = field(default_factory=AgentProfile)
    inert: bool = False
    unfolded: dict[str, bool] = field(default_factory=dict)  # reasoning that a person opened or closed, by row

    def button(self, control: Control, kind: str = "") -> Button:
        """A button that the window disables while its surface is asleep or rewound."""
        button = control_button(self.look, control, self.press, kind)
        button.setProperty("acts", True)
        button.setDisabled(self.inert)
        return button

    def answer_buttons(self, controls: tuple[Control, ...]) -> list[Button]:
        """Make a question's buttons. The last answer to a question is its yes, which stands out."""
        return [self.button(control, "primary" if control is controls[-1] else "") for control in controls]
