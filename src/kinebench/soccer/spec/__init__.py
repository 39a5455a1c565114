"""A scenario's settings: checked, frozen and in SI units."""
