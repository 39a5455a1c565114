"""A built sketch running on its emulated board, in simulated time."""
