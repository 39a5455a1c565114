"""The serial monitor: what a robot's boards print, on standard output."""

import codecs
import re
from collections.abc import Callable

from kinebench.soccer.programs.prints import Prints

# A monitor shows no control characters, and a terminal must not obey them.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LONGEST_WAIT = 1000  # characters of a helper's that may wait for the end of a line


class Monitor:
    """The main board's text shows at once. A helper's shows in whole lines, between its lines."""

    def __init__(self, prints: Prints, *, has_python: bool) -> None:
        """Python code may hang or end the process, so beside it no text is held back."""
        self._prints, self._may_wait = prints, not has_python
        self._is_mid_line = False
        self._waiting = ""  # helpers' whole lines
        self._begun: dict[str, str] = {}  # each helper's unfinished line

    def printer(self, board: str, *, is_sketch: bool = True) -> Callable[[bytes], None]:
        decode = codecs.getincrementaldecoder("utf-8")("replace").decode

        def take(data: bytes) -> str:
            text = _UNPRINTABLE.sub("", decode(data))
            self._prints.add(board, text, is_plotted=is_sketch)
            return text

        def show_main(data: bytes) -> None:
            if text := take(data):
                if self._waiting and "\n" in text:
                    text, self._waiting = text.replace("\n", f"\n{self._waiting}", 1), ""
                self._prints.show(text, may_wait=self._may_wait)
                self._is_mid_line = not text.endswith("\n")

        def show_helper(data: bytes) -> None:
            text = self._begun.get(board, "") + take(data)
            if len(text.rpartition("\n")[2]) > _LONGEST_WAIT:
                text += "\n"
            *lines, self._begun[board] = text.split("\n")
            self._waiting += "".join(f"[{board}] {line}\n" for line in lines)
            if not self._is_mid_line or len(self._waiting) > _LONGEST_WAIT:
                self._flush()

        return show_helper if board else show_main

    def close(self) -> None:
        self._waiting += "".join(f"[{board}] {x}\n" for board, x in self._begun.items() if x)
        self._begun.clear()
        self._flush()
        self._prints.flush()

    def _flush(self) -> None:
        if text := "\n" * self._is_mid_line + self._waiting:
            self._prints.show(text, may_wait=self._may_wait)
        self._is_mid_line, self._waiting = False, ""
