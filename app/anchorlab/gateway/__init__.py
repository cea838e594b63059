"""The page and the wire protocol over real sockets."""
