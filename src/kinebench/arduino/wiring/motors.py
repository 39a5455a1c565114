"""Which outputs belong to one motor, by their names. It serves where the motors never move."""

import re
from collections.abc import Mapping

from kinebench.arduino.runtime.usage import PinUse
from kinebench.arduino.wiring.names import PinName
from kinebench.soccer.physics.model import MAX_WHEELS

Names = Mapping[int, PinName]
# What tells one motor's pins apart. The rest of a name tells the motor.
_PART = re.compile(r"pwm|dir(ection)?|pins?|in\d|in|enable|en|speed|fwd|rev|c?cw|mot(or)?|^m|[\W_]")
_SPEED = re.compile(r"\b(pwm[a-d]?|speed)\b")
_ENABLE = re.compile(r"\b(en[a-d]?|enable|n?sleep|slp|stby|standby)\b")
_SIDE = re.compile("front|back|left|right")
_PLACES = {"f": 0, "fl": 45, "l": 90, "bl": 135, "b": 180, "br": 225, "r": 270, "fr": 315}
_FEWEST_PAIRED = 6  # three motors with two pins each


def guess_motors(outputs: Mapping[int, PinUse], names: Names) -> list[dict[str, int]]:
    """`outputs` are in the order of their declaration."""

    def named(pattern: re.Pattern[str]) -> list[int]:
        return [x for x in outputs if x in names and pattern.search(" ".join(names[x].words))]

    # An L298N's speed pins are called ENA and ENB, but nobody sets those with digitalWrite.
    written = [x for x in named(_ENABLE) if PinUse.WRITTEN in outputs[x]]
    enables = [x for x in written if PinUse.PWM not in outputs[x]]
    by_name = {*named(_SPEED), *named(_ENABLE)} - {*enables}
    speeds = [pin for pin, use in outputs.items() if PinUse.PWM in use or pin in by_name]
    servos = [pin for pin, use in outputs.items() if PinUse.SERVO in use]
    plain = [pin for pin in outputs if pin not in {*speeds, *enables, *servos}]
    if len(speeds) >= _FEWEST_PAIRED and len(plain) < len(speeds):
        motors = _pairs(speeds, names)
    elif speeds:
        motors = _with_directions(speeds, plain, names)
    elif len(servos) > 2:
        motors = [{"servo": pin} for pin in servos]
    else:
        motors = _pairs(plain, names) if len(plain) >= _FEWEST_PAIRED else []
    for motor in motors if enables else []:
        first = next(iter(motor.values()))
        motor["enable"] = max(enables, key=lambda pin: likeness(first, pin, names))
    return _in_wheel_order(motors, names)[:MAX_WHEELS]


def named_place(motor: Mapping[str, int], names: Names) -> float | None:
    """Where its name says that a wheel is, in degrees from the front."""
    if not (name := names.get(next(iter(motor.values())))):
        return None
    spelled = _PART.sub("", name.text.lower().replace("rear", "back"))
    return _PLACES.get("".join(sorted(_SIDE.sub(lambda side: side[0][0], spelled))))


def _in_wheel_order(motors: list[dict[str, int]], names: Names) -> list[dict[str, int]]:
    """The motors go counter-clockwise from the front left, if every name says where it is."""
    by_place = {named_place(motor, names): motor for motor in motors}
    ordered = [by_place[place] for place in _PLACES.values() if place in by_place]
    return ordered if len(ordered) == len(motors) else motors


def _pairs(pins: list[int], names: Names) -> list[dict[str, int]]:
    left, motors = [*pins], []
    while len(left) > 1:
        first = left.pop(0)
        left.remove(second := max(left, key=lambda pin: likeness(first, pin, names)[0]))
        motors.append({"in1": first, "in2": second})
    return motors


def _with_directions(speeds: list[int], plain: list[int], names: Names) -> list[dict[str, int]]:
    each = min(len(plain) // len(speeds), 2)
    partners: dict[int, list[int]] = {pin: [] for pin in speeds}
    # With no pin to spare, the order of declaration settles what the names do not.
    clues = 1 if len(plain) == each * len(speeds) else 2
    pairs = [(speed, other) for speed in speeds for other in plain]
    left = set(plain)
    # IN1 to IN8 of two L298Ns are numbered through, so their numbers tell nothing.
    is_one_row = len({names[x].stem if x in names else x for x in plain}) == 1
    arrays = {names[x].text.partition("[")[0] for x in plain if x in names and "[" in names[x].text}
    if clues == 1 and is_one_row and len(arrays) < 2:
        clues = 0
    pairs.sort(key=lambda pair: likeness(pair[0], pair[1], names)[:clues], reverse=True)
    for speed, other in pairs:
        if other in left and len(partners[speed]) < each:
            left.remove(other)
            partners[speed].append(other)
    keys = ["dir"] if each == 1 else ["in1", "in2"]
    return [
        {"pwm": speed} | dict(zip(keys, sorted(others, key=plain.index), strict=False))
        for speed, others in partners.items()
    ]


def likeness(one: int, other: int, names: Names) -> tuple[int, int]:
    """How surely their names put two pins on one motor, and then how near they stand."""
    if one not in names or other not in names:
        return 0, -1000 * abs(one - other)
    first, second = names[one], names[other]
    nearness = -abs(first.order - second.order)
    ours, theirs = (_PART.sub("", x.text.lower()) for x in (first, second))
    if (first.owner and first.owner == second.owner) or (ours and ours == theirs):
        return 2, nearness
    # PWM1 goes with INA1 and INB1, and pwm[1] with in2[1].
    numbers = [re.findall(r"\d+", x.text)[-1:] for x in (first, second)]
    if numbers[0] and numbers[0] == numbers[1] and first.stem != second.stem:
        return 1, nearness
    # MA1 and MA2 go with each other, and with PWMA.
    stem = re.sub("[12ab]$", "", theirs)
    return bool(stem) and stem in (ours, re.sub("[12ab]$", "", ours)), nearness
