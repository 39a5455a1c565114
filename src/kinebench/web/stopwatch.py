"""The page's stopwatch form, as the file that a fit reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from kinebench.core.document import FORMAT, toml_value
from kinebench.core.errors import BadValueError, InputError, shorten
from kinebench.core.units import split_number


@dataclass(frozen=True)
class Reading:
    kind: Literal["spin", "drive", "turn", "roll", "bounce"]
    cells: dict[str, str]  # as typed; `power` is in per cent, and lengths in cm unless they say
    way: Literal["forward", "left"] = "forward"


def form_text(readings: Sequence[Reading]) -> str:
    if not readings:
        raise InputError("The form is empty. Fill in at least one row.")
    lines = [f"format = {FORMAT}"]
    for reading in readings:
        values = dict(_value(reading, key) for key in reading.cells if key.isidentifier())
        lines += ["", f"[[{reading.kind}]]", *(f"{k} = {toml_value(x)}" for k, x in values.items())]
    return "\n".join(lines) + "\n"


def _value(reading: Reading, key: str) -> tuple[str, object]:
    try:
        number, unit = split_number(reading.cells[key])
    except BadValueError:
        raise InputError(f'"{shorten(reading.cells[key])}" is not a plain number.') from None
    if key == "turns":
        return key, number
    if key != "power":
        return key, f"{number:g} {unit or ('s' if key == 'time' else 'cm')}"
    # The form keeps the move and not each motor's command, which would go with the wheels' order.
    return reading.way if reading.kind == "drive" else "command", number / 100
