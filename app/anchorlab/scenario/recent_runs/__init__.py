"""The history of recent runs, which outlasts a quit or a kill."""
