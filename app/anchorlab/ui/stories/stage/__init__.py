"""The stage: devices on a backdrop, for presenter mode, the editor's preview and exports."""
