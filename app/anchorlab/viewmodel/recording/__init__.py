"""What the dialogs that add a check or save a run show."""
