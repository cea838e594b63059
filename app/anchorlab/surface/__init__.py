"""The one client behind every surface."""
