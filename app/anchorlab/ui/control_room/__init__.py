"""The control room: the map, the timeline, memory and the fault controls."""
