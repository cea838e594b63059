"""What the checklist shows."""
