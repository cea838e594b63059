"""The windows. Each is a function of a view model, virtual time and a theme."""
