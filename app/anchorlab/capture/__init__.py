"""Screenshots, their comparison, reports and video."""
