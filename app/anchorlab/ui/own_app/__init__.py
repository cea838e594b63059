"""A team's own app in real browser windows: the devices, and testing it by hand in the lab."""
