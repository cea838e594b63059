"""Finding failures in random schedules, and shrinking them."""
