"""What the avatar's window shows."""
