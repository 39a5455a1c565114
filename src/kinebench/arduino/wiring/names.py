"""What a sketch calls its pins, as far as its text shows."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from kinebench.arduino.compiler.pins import names_of_pins
from kinebench.arduino.compiler.source import SketchSource
from kinebench.arduino.compiler.text import code_of

_SINGLE = re.compile(
    r"#[ \t]*define[ \t]+(\w+)[ \t][ \t(]*(\w+)[ \t)]*$|\b([A-Za-z_]\w*)\s*=\s*(\w+)\s*(?=[,;}])",
    re.MULTILINE,
)
_ARRAY = re.compile(r"\b(\w+)\s*(?:\[\w*\]\s*)+=?\s*\{([\w\s,{}]*)\}")
_OBJECT = re.compile(r"\b[A-Z]\w*\s+(\w+)\s*(?:=\s*\w+\s*)?[({]([\w\s,]+)[)}]\s*;")
_LOOP_START = re.compile(r"\bfor\s*\([^;(){}]*")
_PIN_WORD = re.compile(r"pin|pwm|dir|in_?[1-8ab]$|^en_?[ab]$|trig|echo", re.IGNORECASE)
_PLACE = re.compile(r"\[.*|\d+|front|back|rear|left|right|cent(er|re)|mid(dle)?", re.IGNORECASE)
# Whole words of a name. The first role that matches counts.
_ROLES = {
    "trigger": r"trig\w*",
    "echo": r"echo\w*|eco",
    "xshut": r"x?shut\w*|xsht",
    "kicker": r"kick\w*|solenoid\w*|shoot\w*",
    "dribbler": r"dribb?l\w*",
    "lamp": r"leds?|lamp|buzz\w*|beep\w*|speaker|neopixel",
    "battery": r"bat|batt\w*|vbat\w*|volt\w*",
    "referee": r"comm?|communication|module|referee",
    "notch": r"notch|capture\w*|catch\w*|(light)?gate|possession|(has|hold) ball",
    "button": r"bt?n|but|button\w*|bot[oa][no]\w*|sw|switch\w*|start\w*|toggle|tast\w*|knopka|dip",
    "floor": r"lines?|linea\w*|lini\w*|linha\w*|floor|(ph|f)oto(?!diod)\w*|light|ldr\w*|colou?r"
    r"|ground|[gl]s|temts?|qre|tcrt|white",
    "ball": r"irs?|balls?|tsops?|tssps?|infra\w*|receivers?|ring|pelota|bola|palla",
    "encoder": r"enc|encoder\w*",
}
# A name counts only on a pin that goes the right way: an output ENC enables motor C.
_OUTPUT_ROLES = {"trigger", "xshut", "kicker", "dribbler", "lamp"}


@dataclass(frozen=True)
class PinName:
    text: str  # such as LEFT_PWM, or receivers[3]
    order: int  # in which the names are declared
    owner: str = ""  # the object or the row of a table that it is given to

    @property
    def words(self) -> list[str]:
        return [x.lower() for x in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", self.text)]

    @property
    def stem(self) -> str:
        """What the names of like pins share."""
        return _PLACE.sub("", self.text) or re.sub(r"\d+", "", self.text)

    def role(self, *, is_output: bool) -> str:
        """The part that the name speaks of, if any."""
        return _role(self, is_output=is_output)


@cache
def _role(name: PinName, *, is_output: bool) -> str:
    # In pin_IRsensor, the capitals are a word of their own.
    spellings = " ".join(name.words), re.sub("([A-Z]{2,})", r" \1 ", name.text.replace("_", " "))
    words = " ".join(spellings).lower()
    roles = (role for role, x in _ROLES.items() if re.search(rf"\b({x})\b", words))
    return next((role for role in roles if (role in _OUTPUT_ROLES) == is_output), "")


def pin_names(source: SketchSource, known: Mapping[str, int]) -> dict[int, PinName]:
    """`known` has the board's own names, such as A0. Most numbers are no pins, so ask by pin."""
    code = "\n".join(map(code_of, source.files.values()))
    called, numbers = names_of_pins(source.files.values()), dict(known)
    best: dict[int, tuple[int, PinName]] = {}

    def offer(word: str, name: PinName, weight: int) -> None:
        pin = int(word) if re.fullmatch(r"[0-9]{1,3}", word) else numbers.get(word)
        if pin is not None and weight > best.get(pin, (0,))[0]:
            best[pin] = weight, name

    def weight_of(name: str) -> int:
        return 5 if name in called else 3 if _PIN_WORD.search(name) else 0

    for match in _SINGLE.finditer(_LOOP_START.sub(lambda x: " " * len(x[0]), code)):
        name, word = match[1] or match[3], match[2] or match[4]
        if name not in numbers and (re.fullmatch(r"[0-9]{1,3}", word) or word in numbers):
            numbers[name] = numbers[word] if word in numbers else int(word)
            offer(name, PinName(name, match.start()), weight_of(name))
    for holder, word, member in _members(code):
        if word in numbers and word not in known:
            member = PinName(word, member.order, member.owner)
        offer(word, member, max(weight_of(holder), weight_of(word), 1) + bool(member.owner))
    return {pin: name for pin, (_, name) in best.items()}


def _members(code: str) -> Iterator[tuple[str, str, PinName]]:
    """What each array and object is made with: its name, the value, and a name for that."""
    for match in [*_ARRAY.finditer(code), *_OBJECT.finditer(code)]:
        holder, rows = match[1], [*re.finditer(r"[^{}]*\w[^{}]*", match[2])]
        for number, row in enumerate(rows):
            label = f"{holder}[{number}]" if len(rows) > 1 else holder
            owner = label if match.re is _OBJECT or len(rows) > 1 else ""
            for index, word in enumerate(re.finditer(r"\w+", row[0])):
                at = match.start(2) + row.start() + word.start()
                text = f"{label}[{index}]" if match.re is _ARRAY else label
                yield holder, word[0], PinName(text, at, owner)
