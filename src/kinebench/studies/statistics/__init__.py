"""Scores, and their estimates over many trials."""
