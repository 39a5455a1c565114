"""Users' text on a terminal, where it must stay text."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from typing import Any

# Colours and cursor moves (CSI), and window titles, links and the clipboard (OSC).
_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(\x07|\x1b\\)")
# Control codes, and halves of surrogate pairs, which no encoding has.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("?", text)


def tell(message: str) -> None:
    """A line on standard error."""
    print(printable(message), file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for text in warnings:
        tell(f"Warning: {text}")


def show_print(text: str) -> None:
    """What a program printed, on standard error. A line that it would overwrite stays."""
    sys.stderr.write(plain_lines(text))


def plain_lines(text: str) -> str:
    return printable(re.sub(r"\r\n?", "\n", _ESCAPE_SEQUENCE.sub("", text)))


@contextmanager
def overheard(listener: Callable[[str], None]) -> Iterator[None]:
    """Within this, `listener` also gets what is printed."""
    raw: Any = getattr(sys.stdout, "buffer", None)
    if not hasattr(raw, "listener"):
        with redirect_stdout(_Tee(sys.stdout, listener)):
            yield
        return
    # A worker's own stream tells it, even after a program has wrapped that anew.
    raw.listener = listener
    try:
        yield
    finally:
        raw.listener = None


class _Tee:
    def __init__(self, stream: Any, listener: Callable[[str], None]) -> None:
        self._stream, self._listener = stream, listener

    def write(self, text: str) -> int:
        count = self._stream.write(text) if self._stream else len(text)
        self._listener(text)
        return count

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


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
