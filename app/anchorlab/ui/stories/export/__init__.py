"""Exporting a story from the lab."""
