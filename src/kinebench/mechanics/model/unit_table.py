"""The units that a mechanism's numbers may have, alone or as any product."""

import re
from dataclasses import dataclass
from functools import lru_cache

from kinebench.core import units

Dimension = tuple[int | None, int | None, int | None]  # powers of kg, m and s; None is unknown
NUMBER: Dimension = (0, 0, 0)
MASS: Dimension = (1, 0, 0)
LENGTH: Dimension = (0, 1, 0)
TIME: Dimension = (0, 0, 1)
ACCELERATION: Dimension = (0, 1, -2)
INERTIA: Dimension = (1, 2, 0)
ENERGY: Dimension = (1, 2, -2)
_FORCE: Dimension = (1, 1, -2)
_RATE: Dimension = (0, 0, -1)
_PRESSURE: Dimension = (1, -1, -2)


@dataclass(frozen=True)
class Unit:
    size: float
    dimension: Dimension


_KINDS = {
    units.LENGTH: LENGTH,
    units.MASS: MASS,
    units.TIME: TIME,
    units.ANGLE: NUMBER,
    units.TURN_RATE: _RATE,
    units.SPEED: (0, 1, -1),
}
_DAY, _ELECTRONVOLT = 86400.0, 1.602176634e-19
_YEAR = 365.25 * _DAY  # the Julian year, which astronomers use
_OTHER_UNITS = {
    name: Unit(size, dimension)
    for names, size, dimension in [
        ("N Н newton newtons", 1.0, _FORCE),
        ("kN кН", 1e3, _FORCE),
        ("mN мН", 1e-3, _FORCE),
        ("MN МН", 1e6, _FORCE),
        ("kgf кгс", 9.80665, _FORCE),
        ("J Дж Nm Нм joule joules", 1.0, ENERGY),
        ("kJ кДж", 1e3, ENERGY),
        ("mJ мДж", 1e-3, ENERGY),
        ("eV эВ", _ELECTRONVOLT, ENERGY),
        ("keV кэВ", 1e3 * _ELECTRONVOLT, ENERGY),
        ("MeV МэВ", 1e6 * _ELECTRONVOLT, ENERGY),
        ("W Вт", 1.0, (1, 2, -3)),
        ("Ns", 1.0, (1, 1, -1)),
        ("Pa Па", 1.0, _PRESSURE),
        ("kPa кПа", 1e3, _PRESSURE),
        ("MPa МПа", 1e6, _PRESSURE),
        ("Kg KG", 1.0, MASS),
        ("mg мг", 1e-6, MASS),
        ("amu Da", 1.66053906892e-27, MASS),
        ("um μm µm мкм", 1e-6, LENGTH),
        ("nm нм", 1e-9, LENGTH),
        ("Å", 1e-10, LENGTH),
        ("pm", 1e-12, LENGTH),
        ("fm", 1e-15, LENGTH),
        ("AU au", 149_597_870_700.0, LENGTH),
        ("ly", 299_792_458 * _YEAR, LENGTH),
        ("ns нс", 1e-9, TIME),
        ("ps", 1e-12, TIME),
        ("fs", 1e-15, TIME),
        ("d day days сут jour jours", _DAY, TIME),
        ("yr year years год года лет an ans", _YEAR, TIME),
        ("Hz Гц", 1.0, _RATE),  # turns a second, so a force needs its own 2*pi
        ("%", 0.01, NUMBER),
    ]
    for name in names.split()
}
NAME = r"[^\W\d_]+"
_PLAIN_POWERS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−º", "0123456789--°")
_FACTOR = re.compile(rf"\s*([*·⋅./]?)\s*({NAME}|[°%]|\([^()]+\))(?:\^?(-?\d)(?!\d))?")


def product(one: Dimension, other: Dimension, power: int = 1) -> Dimension:
    """The dimension of one·other^power."""
    mass, length, time = (
        None if a is None or b is None else a + b * power for a, b in zip(one, other, strict=True)
    )
    return mass, length, time


def written(dimension: Dimension) -> str:
    powers = zip(("kg", "m", "s"), dimension, strict=True)
    factors = [name + f"^{power}" * (power != 1) for name, power in powers if power]
    if None in dimension:
        return f"in {'·'.join(factors)} and more" if factors else "free of kg"
    return f"in {'·'.join(factors)}" if factors else "an angle or a plain number"


@lru_cache(maxsize=256)
def unit_of(text: str) -> Unit | None:
    """The unit that is written as `kg*m^2`, `1/s` or `N/(m/s)`."""
    text = re.sub(r"^1?\s*/", "rad/", text.strip(" .").replace("**", "^").translate(_PLAIN_POWERS))
    size, dimension, at, is_past_a_slash = 1.0, NUMBER, 0, False
    while at < len(text):
        part = _FACTOR.match(text, at)
        if not part or (at == 0 and part[1]) or len(text) > 40:
            return None
        factor = unit_of(part[2][1:-1]) if part[2][0] == "(" else _named(part[2])
        # In N/m*cm, nobody can tell whether the cm divides.
        if factor is None or (is_past_a_slash and part[1] != "/" and factor.size != 1):
            return None
        is_past_a_slash |= part[1] == "/"
        power = int(part[3] or 1) * (-1 if is_past_a_slash else 1)
        try:
            size *= factor.size**power
        except ArithmeticError:
            return None
        is_clear = part[1] == "/" or not is_past_a_slash
        dimension = product(dimension, factor.dimension if is_clear else (None, None, None), power)
        at = part.end()
    return Unit(size, dimension)


def _named(name: str) -> Unit | None:
    if name in _OTHER_UNITS:
        return _OTHER_UNITS[name]
    if len(name) <= 2 and name != name.lower():  # Mm is no mm, and G no g
        return None
    return next((Unit(x, of) for kind, of in _KINDS.items() if (x := kind.factor(name))), None)
