"""Combinations of programs and settings, played on the same trials."""
