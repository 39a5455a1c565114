"""How a mechanism is drawn."""
