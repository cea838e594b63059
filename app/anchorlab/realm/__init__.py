"""The owner of the stored chat thread and the remote copy of memory."""
