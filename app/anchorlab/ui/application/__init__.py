"""The lab as one application. It is the only part that knows all the others."""
