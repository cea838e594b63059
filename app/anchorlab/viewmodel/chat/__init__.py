"""What a chat shows: the thread, the list of conversations and the facts."""
