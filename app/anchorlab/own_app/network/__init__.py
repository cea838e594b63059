"""The network between the devices and the app: a proxy in which each device has a link of its own."""
