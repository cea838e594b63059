"""What each window shows, worked out once and without Qt."""
