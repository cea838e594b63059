"""Running scenarios as tests: screenshots, baselines and reports."""
