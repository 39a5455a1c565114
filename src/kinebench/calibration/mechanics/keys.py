"""A mechanism's parameters as unknowns."""

import math
from collections.abc import Mapping

from kinebench.calibration.unknowns import Unknown
from kinebench.core.config.document import Document, Key
from kinebench.core.config.values import number_and_unit
from kinebench.core.errors import BadValueError
from kinebench.core.files.inputs import Files
from kinebench.mechanics.model.documents import merged_table
from kinebench.mechanics.model.expressions import spelled
from kinebench.mechanics.model.loader import load_mechanism
from kinebench.mechanics.model.quantities import read_amount
from kinebench.mechanics.model.spec import Mechanism

_SIZE_OF_ZERO = 1e-3


def mechanism_unknowns(mechanism: Mechanism) -> dict[str, Unknown]:
    """A parameter above zero stays so: most are masses, lengths or friction."""
    unknowns = {}
    for key, raw in merged_table(mechanism.documents).get("parameters", {}).items():
        value = mechanism.parameters[spelled(key)]
        unit, unit_size = _unit_of(raw)
        unknowns[key] = Unknown(
            key=key,
            path=("parameters", key),
            guess=value,
            low=0.0 if value > 0 else -math.inf,
            high=math.inf,
            size=abs(value) / 20 or _SIZE_OF_ZERO,
            read=lambda text: read_amount(text, {}),
            unit=unit,
            unit_size=unit_size,
        )
    return unknowns


def with_parameters(mechanism: Mechanism, values: Mapping[Key, float]) -> Mechanism:
    """Read anew, so that a parameter that is written in terms of these follows them."""
    table = {"parameters": {path[-1]: value for path, value in values.items()}}
    return load_mechanism(mechanism, [Document("The fit", table)], Files())


def _unit_of(raw: object) -> tuple[str, float]:
    """The unit in which the user wrote it, or none, for SI."""
    try:
        unit = number_and_unit(raw)[1]
        is_unit = unit[:1].isalpha() and unit != "pi"
        return (unit, read_amount(f"1 {unit}", {})) if is_unit else ("", 1.0)
    except BadValueError:
        return "", 1.0
