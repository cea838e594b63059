"""Editing a story."""
