"""The web page's side of the lab, the same in the lab's own window and in a browser: files, patches and gestures."""
