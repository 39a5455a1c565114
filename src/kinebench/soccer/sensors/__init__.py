"""What a robot can sense. `sensor` has the interface, and each sensor has a module of its own."""
