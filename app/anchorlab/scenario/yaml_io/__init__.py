"""A scenario as a file that people type: reading it, writing it, and editing its copy."""
