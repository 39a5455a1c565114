"""The field and its white lines."""
