"""A scenario as a designer edits it: beats and happenings, kept in an ordinary scenario file."""
