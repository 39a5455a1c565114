"""Quantities as people type them: `50 mm`, `1,1 кг`, `2 kg·cm`.

Each kind of quantity has its own short table of units. A general unit library would have to guess
whether `Nm` is a torque and `kg·cm` a force, and misreads a decimal comma without a word.
"""

import math
import re
import unicodedata
from dataclasses import dataclass

from kinebench.core.errors import BadValueError, NoNumberError, shorten

_TURN = 2 * math.pi
_DEGREE = math.pi / 180
_KGF = 9.80665
_OUNCE = 0.028349523125
_INCH = 0.0254
_LENGTHS = {"m": 1.0, "cm": 1e-2, "mm": 1e-3}


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of quantity, with the size of each of its units in SI."""

    name: str
    units: dict[str, float]

    def factor(self, unit: str) -> float | None:
        if unit in self.units:
            return self.units[unit]
        wanted = _spelling(unit)
        return next((size for name, size in self.units.items() if _bare(name) == wanted), None)


LENGTH = Kind("length", {**_LENGTHS, "dm": 0.1, "km": 1e3, "in": _INCH, "ft": 12 * _INCH})
MASS = Kind("mass", {"kg": 1.0, "g": 1e-3, "oz": _OUNCE, "lb": 16 * _OUNCE})
TIME = Kind("time", {"s": 1.0, "ms": 1e-3, "us": 1e-6, "min": 60.0, "h": 3600.0})
ANGLE = Kind("angle", {"deg": _DEGREE, "rad": 1.0, "rev": _TURN})
SPEED = Kind("speed", {**{f"{name}/s": size for name, size in _LENGTHS.items()}, "km/h": 1 / 3.6})
TURN_RATE = Kind(
    "turn rate",
    {
        "rpm": _TURN / 60,
        "deg/s": _DEGREE,
        "rad/s": 1.0,
        "rev/s": _TURN,
        "rev/min": _TURN / 60,
        "deg/min": _DEGREE / 60,
        "deg/h": _DEGREE / 3600,
    },
)
TORQUE = Kind(
    "torque",
    {
        **{f"N*{name}": size for name, size in _LENGTHS.items()},
        "mN*m": 1e-3,
        # Shops leave out the f of kgf.
        **{
            f"{weight}{force}*{name}": _KGF * mass * size
            for force in ("f", "")
            for weight, mass in (("kg", 1.0), ("g", 1e-3))
            for name, size in _LENGTHS.items()
        },
        "lbf*in": 16 * _KGF * _OUNCE * _INCH,
        "lb*in": 16 * _KGF * _OUNCE * _INCH,
        "ozf*in": _KGF * _OUNCE * _INCH,
        "oz*in": _KGF * _OUNCE * _INCH,
    },
)
INERTIA = Kind(
    "inertia",
    {
        f"{weight}*{name}^2": mass * size**2
        for weight, mass in (("kg", 1.0), ("g", 1e-3))
        for name, size in _LENGTHS.items()
    },
)
VOLTAGE = Kind("voltage", {"V": 1.0, "mV": 1e-3})
CURRENT = Kind("current", {"A": 1.0, "mA": 1e-3})
RESISTANCE = Kind("resistance", {"ohm": 1.0, "mohm": 1e-3})
CHARGE = Kind("charge", {"mA*h": 3.6, "A*h": 3600.0})

_OTHER_NAMES = {
    "m": "м метр метра метров meter meters metre metres mètre mètres",
    "cm": "см cм сантиметр сантиметра сантиметров centimeter centimeters centimetre centimetres",
    "mm": "мм миллиметр миллиметра миллиметров millimeter millimeters millimetre millimetres",
    "dm": "дм",
    "km": "км",
    "in": "inch inches дюйм дюйма дюймов",
    "ft": "foot feet",
    "kg": "кг килограмм килограмма килограммов kgs kilogram kilograms kilogramme kilogrammes",
    "g": "г гр грамм грамма граммов gr gram grams gramme grammes",
    "lb": "lbs pound pounds",
    "oz": "ounce ounces",
    "s": "с c сек секунда секунды секунд sec secs second seconds seconde secondes",
    "ms": "мс мсек msec millisecond milliseconds",
    "us": "мкс μs usec microsecond microseconds",
    "min": "мин минута минуты минут mins minute minutes",
    "h": "ч час часа часов hr hour hours heure heures",
    "deg": "° град градус градуса градусов degs degree degrees degré degrés",
    "rad": "рад радиан радиана radian radians",
    "rev": "об оборот оборота оборотов r tr turn turns tour tours revs revolution revolutions",
    "rev/s": "rps",
    "deg/s": "dps",
    "m/s": "mps",
    "n": "н newton newtons",
    "nm": "нм",
    "mn": "мн",
    "kgf": "кгс",
    "kgcm": "кгсм",
    "gf": "гс",
    "v": "в вольт volt volts",
    "mv": "мв",
    "a": "а ампер amp amps",
    "ma": "ма",
    "ohm": "ом ω ohms",
    "mohm": "мом mω milliohm milliohms",
    "mah": "мач",
    "ah": "ач",
    "/": "per",
}
_PLAIN_NAME = {other: name for name, others in _OTHER_NAMES.items() for other in others.split()}

# Wrong or odd, but often printed, and with only one meaning here.
_OTHER_FORMS = {"kg/cm": "kgcm", "kgf/cm": "kgfcm", "min1": "rpm", "1/min": "rpm", '"': "in"}

_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "‐": "-", "‑": "-", "º": "°", "˚": "°"})
_POWER_OF_TEN = re.compile(r"\s*[*×x·⋅]\s*10(?:(?:\^|\*\*)([-+]?\d+)|([⁻⁺]?[⁰¹²³⁴-⁹]+))")
_NUMBER = re.compile(
    r"""(?P<sign>[-+]?)\ *
    (?P<digits>[1-9]\d{0,2}(?:\ \d{3})+(?:[.,]\d+)?(?!\d) | [.,]?\d[\d.,]*)
    (?:[eе](?P<exponent>[-+]?\d+))?
    \s*(?P<unit>.*)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_MAX_LENGTH = 100


def split_number(text: str) -> tuple[float, str]:
    """The number at the start of `text`, and what follows it."""
    shown = f'is "{shorten(text)}"'
    match = _NUMBER.fullmatch(_plain(text)) if len(text) <= _MAX_LENGTH else None
    if not match:
        raise NoNumberError(f"{shown}, which is not a number.")
    digits = match["digits"].replace(" ", "")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", match["digits"]) and not match["exponent"]:
        either = f"{digits.replace(',', '.')} or {digits.replace(',', '')}"
        raise BadValueError(f"{shown}, which could mean {either}. Write one of those.")
    try:
        number = float(f"{match['sign']}{digits.replace(',', '.')}e{match['exponent'] or 0}")
    except ValueError:
        raise BadValueError(f"{shown}. Write one decimal mark and no others.") from None
    return number, match["unit"]


def to_si(kind: Kind, number: float, unit: str) -> float | None:
    """The value in SI, or None if the unit is not of this kind."""
    factor = kind.factor(unit)
    if factor is None:
        return None
    # 183 cm should be the double nearest to 1.83, so that every spelling gives the same run.
    return float(f"{number * factor:.15g}")


def show(kind: Kind, value: float, unit: str, digits: int = 12) -> str:
    return f"{value / kind.units[unit]:.{digits}g} {unit}"


def show_exactly(kind: Kind, value: float, unit: str) -> str:
    """Text that reads back as this very value: in `unit` if that can be, or else in another."""
    spellings = (show(kind, value, each, n) for n in (12, 17) for each in (unit, *kind.units))
    exact = (text for text in spellings if to_si(kind, *split_number(text)) == value)
    return next(exact, None) or show(kind, value, unit)


def _plain(text: str) -> str:
    text = _POWER_OF_TEN.sub(lambda power: f"e{power[1] or power[2]}", text.translate(_TYPOGRAPHY))
    text = re.sub(r"(?<=[0-9])(?=[⁰¹²³⁴-⁹⁻½¼¾])", "^", text)  # or 10³ would become 103
    return unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).strip()


def _spelling(unit: str) -> str:
    named = re.sub(r"[^\W\d_]+|°", lambda word: _PLAIN_NAME.get(word[0], word[0]), unit.lower())
    return _OTHER_FORMS.get(_bare(named), _bare(named))


def _bare(unit: str) -> str:
    return re.sub(r"[-\s*·⋅∙•×.^]", "", unit.lower())
