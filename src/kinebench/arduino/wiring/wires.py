"""Links on plain pins. Only names speak for one, so each is a guess until it is answered."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from itertools import product

from kinebench.arduino.runtime.usage import PinUse
from kinebench.arduino.wiring.drivers import named_drivers
from kinebench.arduino.wiring.links import topics_of
from kinebench.arduino.wiring.pin_lists import pin_named, refusal
from kinebench.arduino.wiring.questions import NONE
from kinebench.arduino.wiring.survey import Survey

WIRES = "wires"  # the question's key, after a helper's name
Wires = list[tuple[int, int]]  # each one's pin on the main board, and on the helper
_FILLER = {"pin", "in", "out", "input", "output", "send", "receive", "to", "from", "main"}
_LEAST_LIKENESS, _MOST_BITS = 0.7, 5


def signal_inputs(board: Survey) -> list[int]:
    """Those that another board could drive. A few bits of a number look like a bank."""
    small = (x for x in board.banks(0) if not x.is_analog and len(x.inputs) <= _MOST_BITS)
    pins = [*board.lone_inputs(), *(pin for x in small if not x.bits for pin in x.pins)]
    # An interrupt's handler may read one that the stand has not seen read.
    pins += [x for x, use in board.usage.pins.items() if use == PinUse.INPUT and x in board.names]
    pins = [x for x in pins if x not in board.joined and board.model.has_pin(x)]
    return board.declared([x for x in pins if board.role(x) not in ("button", "battery")])


def guess_wires(main: Survey, helpers: Sequence[Survey]) -> dict[str, Wires]:
    pairs = []
    for helper in (x for x in helpers if not x.failure):
        pairs += [(x, helper.name, pin, its) for x, pin, its in _pairs(main, helper)]
        pairs += [(x, helper.name, pin, its) for x, its, pin in _pairs(helper, main)]
    found: dict[str, Wires] = {}
    for _, name, pin, its in sorted(pairs, key=lambda x: -x[0]):
        is_taken = any(pin == x for wires in found.values() for x, _ in wires)
        if not is_taken and all(its != x for _, x in found.get(name, [])):
            found.setdefault(name, []).append((pin, its))
    return found


def listed_wires(main: Survey, helper: Survey, answers: Mapping[str, str]) -> Wires:
    key = helper.key(WIRES)
    groups = [x.replace("+", " ").split() for x in answers[key].split(",") if x != NONE]
    if any(len(x) != 2 for x in groups):
        mend = "Give each wire as the main board's pin + the helper's, as in 22+3,23+4."
        raise refusal(key, answers, f"that is no list of wires. {mend}")
    wires = [
        (pin_named(x, main, key, answers), pin_named(y, helper, key, answers)) for x, y in groups
    ]
    if any(len({*ends}) < len(wires) for ends in zip(*wires, strict=True)):
        raise refusal(key, answers, "a pin stands twice. Take one out.")
    return wires


def spelled_wires(main: Survey, helper: Survey, wires: Wires) -> str:
    return ",".join(f"{main.label(pin)}+{helper.label(its)}" for pin, its in wires) or NONE


def _pairs(reader: Survey, writer: Survey) -> list[tuple[float, int, int]]:
    """The likeness of an input and an output, and their pins, in the order of their declaration."""
    has_speeds = any(PinUse.PWM in x for x in writer.usage.pins.values())
    motors = named_drivers([writer]) if has_speeds else []
    taken = {pin for x in motors for pin in x.pins.values()} if len(motors) > 1 else set()
    outputs = [x for x in writer.free_outputs() if x not in taken and x != writer.lamp()]
    outputs = [x for x in outputs if writer.role(x) != "lamp"]
    outputs = [x for x in outputs if writer.usage.pins[x] & (PinUse.WRITTEN | PinUse.PWM)]
    # An input may be named for the board that it hears, or for what that board senses.
    subjects = topics_of(" ".join([writer.name, *(x.role for x in writer.banks(0))]))
    title = {x.lower() for x in re.findall("[A-Za-z][a-z]{2,}|[A-Z]{3,}", writer.name)} - _FILLER
    is_sensing = bool(writer.name and writer.banks(0) and not taken)
    found = []
    for pin, output in product(signal_inputs(reader), outputs):
        ours, theirs = _words(reader, pin), _words(writer, output)
        likeness = SequenceMatcher(None, ours, theirs).ratio() if ours and theirs else 0.0
        is_digital = PinUse.ANALOG_READ not in reader.usage.pins[pin]
        is_about = any(x in ours for x in title) or (is_digital and subjects & topics_of(ours))
        likeness = max(likeness, _LEAST_LIKENESS + likeness / 10 if is_about and is_sensing else 0)
        if likeness >= _LEAST_LIKENESS:
            found.append((likeness, pin, output))
    return found


def _words(board: Survey, pin: int) -> str:
    words = board.names[pin].words if pin in board.names else []
    text = " ".join(x.removesuffix("pin") for x in words if x not in _FILLER)
    return text if re.search("[a-z]", text) else ""
