"""The web panel: the page in QtWebEngine, inside a phone."""
