"""Stories on screen: the browser, the step list, presenter mode and the export dialog."""
