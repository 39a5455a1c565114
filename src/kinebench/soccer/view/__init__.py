"""How a soccer run is shown: its scene and its results."""
