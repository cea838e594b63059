"""One window for each surface: the desktop chat, the avatar and the web panel."""
