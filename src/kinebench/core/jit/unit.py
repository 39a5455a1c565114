"""What is compiled in one piece: a kernel, with all that it calls but the linked kernels."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Unit(NamedTuple):
    function: Callable[..., Any]
    # The kinds of its arguments, if Python calls it. None for a linked kernel.
    arguments: tuple[type, ...] | None = None
    nogil: bool = False

    @property
    def symbol(self) -> str:
        return f"{self.function.__module__}.{self.function.__qualname__}"
