"""Progress bars on a terminal. Those that run at once stand under one another."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from kinebench.core.progress import Compilation
from kinebench.core.terminal import printable

if TYPE_CHECKING:
    from rich.progress import Progress

_lock = threading.Lock()


class _Bar:
    def __init__(self, label: str) -> None:
        with _lock:
            self._task = _display().add_task(printable(label), total=None)
            _display().start()

    def show(self, share: float, label: str | None = None) -> None:
        _display().update(self._task, completed=share, total=1, description=label)

    def close(self) -> None:
        with _lock:
            _display().remove_task(self._task)
            if not _display().tasks:
                _display().stop()


_compiling: dict[str, _Bar] = {}


def has_bars() -> bool:
    return bool(sys.__stderr__ and sys.__stderr__.isatty())


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[..., None]]:
    """Gives `show(share)`, which may be given a new label too. Only a terminal has a bar."""
    if not has_bars():
        yield lambda *_: None
        return
    bar = _Bar(label)
    try:
        yield bar.show
    finally:
        bar.close()


def show_compilations(compilations: list[Compilation]) -> None:
    for each in compilations:
        if each.title not in _compiling:
            _compiling[each.title] = _Bar(each.title + ". This happens once." * each.happens_once)
        if each.share is not None:
            _compiling[each.title].show(each.share)
    for title in _compiling.keys() - {each.title for each in compilations}:
        _compiling.pop(title).close()


@cache
def _display() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    console = Console(file=sys.stderr)
    return Progress(*columns, console=console, transient=True, redirect_stdout=False)
