"""Saving a recorded run as a scenario or a bug report."""
