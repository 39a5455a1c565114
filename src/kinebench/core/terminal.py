"""Users' text on a terminal, where it must stay text."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Colours and cursor moves (CSI), and window titles, links and the clipboard (OSC).
_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(\x07|\x1b\\)")
_CONTROL_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL_CODE.sub("?", text)


def tell(message: str) -> None:
    """A line on standard error."""
    print(printable(message), file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for text in warnings:
        tell(f"Warning: {text}")


def show_print(text: str) -> None:
    """What a program printed, on standard error. A line that it would overwrite stays."""
    sys.stderr.write(printable(re.sub(r"\r\n?", "\n", _ESCAPE_SEQUENCE.sub("", text))))


_printer = ContextVar[Callable[[str], object]]("printer", default=show_print)


@contextmanager
def prints_to(printer: Callable[[str], object]) -> Iterator[None]:
    """Within this, what files print goes to `printer`, from any thread, not to standard error."""
    token = _printer.set(printer)
    try:
        yield
    finally:
        _printer.reset(token)


def print_program_text(text: str) -> None:
    _printer.get()(text)
