"""Anchor Lab: one AI conversation across a desktop chat, an avatar and a web panel."""
