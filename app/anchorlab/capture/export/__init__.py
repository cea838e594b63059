"""Filming a story as a clip, a GIF or a storyboard."""
