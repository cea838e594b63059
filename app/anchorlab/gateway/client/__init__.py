"""A surface in another process, as a client of the wire protocol."""
