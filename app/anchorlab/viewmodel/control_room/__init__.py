"""What the control room shows."""
