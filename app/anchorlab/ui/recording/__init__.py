"""Adding checks to a run, and saving it as a scenario or a bug report."""
