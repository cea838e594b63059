"""The wire protocol: its JSON, and the server's connections that speak it."""
