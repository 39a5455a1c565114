"""From a team's Arduino project, as it is, to a WebAssembly module."""
