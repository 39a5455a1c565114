"""Generators that a program makes with no seed get one from the trial's, so that runs repeat."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any


def _function(seeds: random.Random, original: Callable[..., Any], *given: Any, **named: Any) -> Any:
    if any(each is not None for each in (*given, *named.values())):
        return original(*given, **named)
    return original(seeds.getrandbits(64))


def _method(
    seeds: random.Random, original: Callable[..., Any], owner: object, *given: Any, **named: Any
) -> Any:
    return _function(seeds, partial(original, owner), *given, **named)


def replaced() -> Iterator[tuple[object, str, Callable[..., Any]]]:
    """NumPy is loaded only now, so that it finds the other replacements in place."""
    import numpy as np

    yield from ((random, "seed", _function), (random.Random, "seed", _method))
    yield np.random, "default_rng", _function
