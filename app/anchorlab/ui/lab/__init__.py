"""The control room, and the lab that holds all the windows together."""
