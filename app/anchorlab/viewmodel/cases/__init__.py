"""What the tester's dialogs show."""
