"""From a team's Arduino project, as it is, to a WebAssembly module."""

from kinebench.arduino.compiler.firmware import Firmware, build
from kinebench.arduino.compiler.source import SketchSource, read_sketch

__all__ = ["Firmware", "SketchSource", "build", "read_sketch"]
