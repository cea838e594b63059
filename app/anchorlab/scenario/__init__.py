"""Scenario files: reading, writing, running, exploring and shrinking."""
