"""Exporting a story as a clip, a GIF or a page."""
