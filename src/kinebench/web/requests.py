"""Methods that the page may call by name, with their arguments checked against their hints.

One that gives back a function of a `Progress` has that run beside the tab's other requests.
"""

import logging
from collections.abc import Callable, Iterable
from typing import Any, Protocol, TypeVar, get_type_hints

import msgspec
import numpy as np
from numpy.typing import NDArray

from kinebench.core.errors import InputError, reason
from kinebench.web.files.open_files import OpenFiles
from kinebench.web.refusals import Refusal, refusal_of

F = TypeVar("F", bound=Callable[..., Any])

_changes_project: dict[object, bool] = {}


class Tell(Protocol):
    def __call__(
        self, kind: str, values: NDArray[np.float64] | None = None, /, **fields: object
    ) -> None:
        """Send the page a message."""


class StoppedError(Exception):
    """The page has stopped the job, has asked for another of its name, or has gone."""


class Progress(Protocol):
    def __call__(self, share: float, /, **details: object) -> None:
        """Tell the page how far a job is. Raises StoppedError if it is not wanted any more."""


def request(*, changes: bool = False) -> Callable[[F], F]:
    def register(method: F) -> F:
        _changes_project[method] = changes
        return method

    return register


def call(
    handlers: Iterable[object],
    name: str,
    arguments: dict[str, object],
    on_change: Callable[[], None],
) -> object:
    for handler in handlers:
        if (method := getattr(type(handler), name, None)) in _changes_project and method:
            hints = get_type_hints(method)
            try:
                checked = {key: msgspec.convert(x, hints[key]) for key, x in arguments.items()}
                return method(handler, **checked)
            finally:
                if _changes_project[method]:
                    on_change()
    raise InputError(f"The server does not know how to {name}. Reload the page.")


def attempt(job: Callable[[], Any], files: OpenFiles) -> dict[str, Any]:
    """The job's `value`, which is None if it was stopped, or else its `refusal`."""
    try:
        return {"value": job()}
    except StoppedError:
        return {"value": None}
    except InputError as error:
        return {"refusal": refusal_of(error, files)}
    except OSError as error:
        return {"refusal": Refusal(f"That could not be done: {reason(error)}.")}
    except Exception as error:
        logging.getLogger("kinebench").exception("A request from the page failed.")
        text = f"Kinebench has a fault: {error!r}. Its terminal has the details."
        return {"refusal": Refusal(text, kind="fault")}
