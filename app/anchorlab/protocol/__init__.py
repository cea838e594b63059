"""What the owners say to each other."""
