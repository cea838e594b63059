"""The control room's dialogs."""
