"""The two ways a job ends badly: its input is refused, or it fails on the way."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any


class InputError(ValueError):
    """The input was refused. The message gives the place, the fault and the mend.

    The parts are kept, so that the page can word a refusal and show it at the control concerned.
    `source` is the file or the option that gave the input, and `key` the setting or name in it.
    `mend` is advice for the command line alone; the page has its own for each `kind`.
    `others` are the further errors that a compiler has found.
    """

    __module__ = "kinebench"

    def __init__(
        self,
        fault: str,
        *,
        source: str = "",
        line: int | None = None,
        key: str = "",
        kind: str = "",
        mend: str = "",
        others: tuple["Failure", ...] = (),
    ) -> None:
        lead = f"{place(source, line)}: " if source else ""
        message = lead + fault + (f" {mend}" if mend else "")
        super().__init__("\n".join([message, *map(str, others)]))
        self.others = others
        self.text, self.source, self.line, self.key, self.kind = fault, source, line, key, kind

    def __reduce__(self) -> tuple[Any, ...]:
        """It keeps its parts on the way from a worker, whatever its subclass's arguments are."""
        return InputError, self.args, vars(self)


class RunError(RuntimeError):
    """A program failed, or a fit did not converge. `result` holds what there is so far."""

    __module__ = "kinebench"

    def __init__(self, message: str, result: Any) -> None:
        super().__init__(message, result)
        self.result = result

    def __str__(self) -> str:
        return str(self.args[0])


class BadValueError(ValueError):
    """A value cannot be read. The message reads on from its key: `is 50, with no unit.`"""

    def __init__(self, fault: str, within: tuple[str, ...] = ()) -> None:
        """If the value is a table, `within` is the key in it that is at fault."""
        super().__init__(fault)
        self.within = within


class NoNumberError(BadValueError):
    """The value is no number at all, so only its setting knows what to write instead."""


@dataclass(frozen=True)
class Failure:
    """Why a run stopped early, and where in the user's program if that is known."""

    message: str
    file: str | None = None
    line: int | None = None
    code: str = ""
    interrupted: bool = False
    others: tuple["Failure", ...] = ()

    def as_refusal(self) -> InputError:
        fault = self.message + (f"\n    {self.code}" if self.code else "")
        return InputError(fault, source=self.file or "", line=self.line, others=self.others)

    def __str__(self) -> str:
        return str(self.as_refusal())


INTERRUPTED = Failure("Stopped by Ctrl-C.", interrupted=True)


def place(file: object, line: int | None) -> str:
    return f"{file}:{line}" if line else str(file)


def nearest(word: str, known: Iterable[str]) -> str | None:
    by_folded = {name.casefold(): name for name in known}
    matches = difflib.get_close_matches(word[:100].casefold(), by_folded, n=1)
    return by_folded[matches[0]] if matches else None


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else all of them."""
    names = list(known)
    match = nearest(word, names)
    return f"Did you mean {match}?" if match else f"Choose from: {', '.join(names)}."


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
