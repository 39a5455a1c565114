"""A mechanism's logs as experiments."""
