"""What an audience sees around the windows, and where the windows stand."""
