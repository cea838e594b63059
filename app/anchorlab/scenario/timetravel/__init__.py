"""Recording a live run, rewinding it, and pausing it at an event."""
