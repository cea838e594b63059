"""Stories on screen: the browser, the editor, presenter mode and the export dialog."""
