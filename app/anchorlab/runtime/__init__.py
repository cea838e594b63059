"""The owner of anchors, turns, presentation and memory."""
