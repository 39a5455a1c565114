"""The requests that the page makes on every rig."""
