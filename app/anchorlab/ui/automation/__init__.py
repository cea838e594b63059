"""Presses the surfaces' controls and reads what they paint."""
