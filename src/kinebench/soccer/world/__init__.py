"""The physics, the sensors and the rules, joined into one compiled step."""
