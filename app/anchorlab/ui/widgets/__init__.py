"""Small widgets that every window shares."""
