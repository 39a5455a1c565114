"""The soccer rig in the page."""
