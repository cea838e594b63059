"""Keeping the runs that a person works on, and reopening one."""
