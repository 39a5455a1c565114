"""How a name is written: in Greek, with a subscript, or in plain ASCII."""

import re
import unicodedata

from kinebench.mechanics.model.expressions import spelled
from kinebench.mechanics.printers.formula import Name

GREEK = {spelled(letter): letter for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΦΨΩ"}
_SOUNDS = "a b v g d e yo zh z i j k l m n o p r s t u f kh ts ch sh shch _ y _ e yu ya"
_CYRILLIC = dict(zip("абвгдеёжзийклмнопрстуфхцчшщъыьэюя", _SOUNDS.split(), strict=True))
_CYRILLIC |= {letter.upper(): sound.capitalize() for letter, sound in _CYRILLIC.items()}


def name_of(text: str, dots: int = 0) -> Name:
    """`m1` and `m_1` both get a subscript."""
    match = re.fullmatch(r"([^_]+)_(.+)", text) or re.fullmatch(r"([^\d_]+)(\d+)", text)
    return Name(match[1], match[2], dots) if match else Name(text, "", dots)


def in_ascii(text: str) -> str:
    sounded = unicodedata.normalize("NFKD", "".join(_CYRILLIC.get(each, each) for each in text))
    letters = (each for each in sounded if not unicodedata.combining(each))
    return "".join(each if each.isascii() else f"u{ord(each):04x}" for each in letters)
