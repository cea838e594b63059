"""Scenarios: what one is, and running it."""
