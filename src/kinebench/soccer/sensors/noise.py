"""Random numbers from the run's seed (SplitMix64).

Each sensor has a stream of its own, so adding or changing one leaves the others' noise as it was.
"""

import hashlib
import math

import numpy as np

from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Struct


class Noise(Struct):
    counter: int
    has_spare: bool
    spare: float


def seed_noise(noise: Noise, stream: str) -> None:
    noise.counter = int.from_bytes(hashlib.sha256(stream.encode()).digest()[:7])


@kernel
def uniform(noise: Noise) -> float:
    """A number in [0, 1)."""
    noise.counter += 1
    bits = np.uint64(noise.counter) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return float(np.int64(bits >> np.uint64(11))) * 2.0**-53


@kernel
def normal(noise: Noise) -> float:
    """Marsaglia's polar method, which makes two at a time."""
    noise.has_spare = not noise.has_spare
    if not noise.has_spare:
        return noise.spare
    while True:
        x, y = 2.0 * uniform(noise) - 1.0, 2.0 * uniform(noise) - 1.0
        square = x * x + y * y
        if 0.0 < square < 1.0:
            scale = math.sqrt(-2.0 * math.log(square) / square)
            noise.spare = y * scale
            return x * scale
