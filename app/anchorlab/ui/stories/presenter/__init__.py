"""Showing a story to an audience."""
