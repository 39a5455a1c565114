"""What is being compiled, here or in a worker, for whoever shows that to the user."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from kinebench.core.terminal import tell


class Compilation(NamedTuple):
    title: str
    happens_once: bool  # on this computer, and not again after an edit
    share: float | None = None


Listener = Callable[[list[Compilation]], None]

_running: dict[object, list[Compilation]] = {}
_listeners: list[Listener] = []
_lock = threading.RLock()


@contextmanager
def compiling(what: str, *, once: bool = False) -> Iterator[Callable[[float], None]]:
    """Tells the user "Compiling `what`" for as long as it lasts. Gives `advance(share)`.

    Until that is called, only the time so far is shown.
    """
    key, begun = object(), Compilation(f"Compiling {what}", once)
    report(key, [begun])
    try:
        yield lambda share: report(key, [begun._replace(share=share)])
    finally:
        report(key, [])


def report(source: object, compilations: list[Compilation]) -> None:
    """Replace all that one source, such as a worker, is compiling."""
    with _lock:
        if _running.get(source, []) == compilations:
            return
        _running[source] = compilations
        if not compilations:
            del _running[source]
        for listener in _listeners or [_mention]:
            listener(_merged())


def listen(listener: Listener) -> None:
    """It gets the whole list now, and at each change from any thread."""
    with _lock:
        _listeners.append(listener)
        if _running:
            listener(_merged())


def forget(listener: Listener) -> None:
    with _lock:
        _listeners.remove(listener)


def _merged() -> list[Compilation]:
    """Several workers may compile the same thing, and the one that is furthest stands for all."""
    merged: dict[str, Compilation] = {}
    for each in (x for group in _running.values() for x in group):
        if (each.share or 0) >= (merged.get(each.title, each).share or 0):
            merged[each.title] = each
    return [*merged.values()]


def _mention(compilations: list[Compilation]) -> None:
    """With nobody to show progress, a line explains each wait that will not come again."""
    for each in compilations:
        if each.happens_once:
            _tell_once(f"{each.title} for this computer. This happens once.")


_tell_once = cache(tell)
