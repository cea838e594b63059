"""Recording a live run, rewinding it, and keeping it as a scenario or a bug report."""
