"""The desktop chat."""

from anchorlab.ui.surfaces.chat.shell import ConversationWindow


class ChatWindow(ConversationWindow):
    """With no scene, the thread fills the window, beside a list of conversations where there is room."""
