"""What a person sees of a study while it runs: its progress, and the first of its prints."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from kinebench.cli.bars import has_bars, progress_bar
from kinebench.core.terminal import prints_to, show_print, tell

if TYPE_CHECKING:
    from kinebench.studies.execution.executor import Progress

_MAX_LINES, _MAX_LETTERS = 10, 2000
_LINE_EVERY_S = 5.0


@contextmanager
def study_progress(things: str = "trials") -> Iterator[Callable[["Progress"], None]]:
    """Gives a study's `on_progress`: a bar in a terminal, and else a line now and then."""
    resumed, told_at = 0, time.monotonic()
    with progress_bar("Starting") as show, prints_to(FirstPrints()):

        def on_progress(progress: "Progress") -> None:
            nonlocal resumed, told_at
            resumed, left = progress.resumed, progress.seconds_left
            time_left = "" if left is None else f", {_clock(left)} left"
            text = f"{progress.done} of {progress.total} {things}{time_left}"
            show(progress.done / progress.total, text)
            if not has_bars() and time.monotonic() - told_at > _LINE_EVERY_S:
                told_at = time.monotonic()
                tell(text)

        yield on_progress
    if resumed:
        tell(f"Resumed: {resumed} {things} were finished earlier.")


class FirstPrints:
    """A program that prints at each step would bury the results under a million lines."""

    def __init__(self) -> None:
        self._shown = ""
        self._is_full = False
        self._warnings: set[str] = set()
        self._begun: dict[int, str] = {}  # for each core's thread, a warning with no line end yet
        self._turn = threading.Lock()

    def __call__(self, text: str) -> None:
        with self._turn:
            # `print` sends each value and the line's end as a piece of its own.
            text = self._begun.pop(threading.get_ident(), "") + text
            if not text.startswith("Warning: "):
                if not self._is_full:
                    self._show(text)
            elif "\n" in text or len(text) > _MAX_LETTERS:
                self._warn(text)
            else:
                self._begun[threading.get_ident()] = text

    def _warn(self, text: str) -> None:
        """Each trial repeats the warnings, so each is told once."""
        if text not in self._warnings and len(self._warnings) < _MAX_LINES:
            self._warnings.add(text)
            tell(text.rstrip("\n"))

    def _show(self, text: str) -> None:
        wanted = self._shown + text
        allowed = "".join(wanted.splitlines(keepends=True)[:_MAX_LINES])[:_MAX_LETTERS]
        show_print(allowed[len(self._shown) :])
        self._shown, self._is_full = allowed, allowed != wanted
        if self._is_full:
            gap = "" if allowed.endswith("\n") else "\n"
            tell(f"{gap}Further prints are left out. `kinebench run` shows all.")


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
