"""The search for a program's best constants."""
