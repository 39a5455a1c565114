"""Arduino sketches: built to WebAssembly, and run on an emulated board in simulated time."""
