"""The desktop chat."""

from anchorlab.ui.surfaces.chat.conversation_window import ConversationWindow


class ChatWindow(ConversationWindow):
    """A window that the thread fills, beside a list of conversations where there is room."""
