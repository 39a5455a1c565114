"""The least-squares fit, its intervals and its result."""
