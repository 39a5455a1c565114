"""Which board a sketch is for: one that it builds for, and that has all that it uses."""

import re

from kinebench.arduino.runtime.usage import SOFTWARE_PORTS, PinUse
from kinebench.arduino.wiring.survey import Survey
from kinebench.soccer.spec.board.models import DEFAULT, BoardModel, board_model
from kinebench.soccer.spec.board.values import MAX_PIN

SMALLEST_FIRST = ("uno", "nano", "mega", "teensy4", "teensy40", "esp32", "esp32s3", "rp2040")
# These are tried only for a sketch that shows their family, or that builds for no other.
_RARER = (
    *("teensy35", "xiao", "zero", "m0", "xiao-rp2040"),
    *("bluepill", "blackpill", "nucleo", "bluepill-usb", "blackpill-usb"),
)
_ALL = SMALLEST_FIRST + _RARER
# What only one family's core has. It spares the builds that would fail.
_SIGNS = {
    "esp32": r"ledc[A-Z]\w+|xTaskCreate\w*|esp_\w+|GPIO_NUM_\d+|WiFi|(?<=SERIAL_8N1,) ?\w+",
    "teensy": r"digital(Read|Write)Fast|Serial[4-8]|IntervalTimer|analogWriteFrequency|Wire2",
    "rp2040": r"setup1|analogWriteRange|analogWriteFreq|rp2040|SerialPIO",
    "samd": r"SerialUSB|sercom\d|pinPeripheral|TimerTc3|TimerTcc0",
    "stm32": r"PA_?\d\d?|P[BC]_?(8|9|1\d)|HardwareTimer",
}


def likely_models(code: str) -> list[str]:
    """`generic` has every pin and port, so its run shows which of the rest could fit."""
    signed = [family for family, x in _SIGNS.items() if re.search(rf"(?<!\w)({x})\b", code)]
    first = [name for name in _ALL if board_model(name).family in signed]
    if re.search(r"\bSerial\.begin", code) and re.search(r"\bSerial1\.begin", code):
        first.sort(key=lambda name: bool(board_model(name).default_uart))  # they are two ports
    return [*dict.fromkeys([*first, DEFAULT, *SMALLEST_FIRST, "teensy35", "xiao"])]


def rivals_of(model: BoardModel) -> list[str]:
    """The models that a sketch which runs on this one may really be for."""
    return [*SMALLEST_FIRST, *(x for x in _RARER if board_model(x).family == model.family)]


def misfits(survey: Survey, model: BoardModel) -> int:
    """How much of what a sketch uses a board lacks. A slip such as PWM on a plain pin counts 1."""
    usage, pins = survey.usage, {}
    for pin, use in usage.pins.items():
        # A0 is another pin on another board.
        name = survey.model.label(pin) if PinUse.ANALOG_READ in use else ""
        if pin != MAX_PIN:  # which is -1
            pins[model.pin_names.get(name, pin)] = use
    ports = [x for x in usage.ports if x < SOFTWARE_PORTS and x not in model.serial_ports]
    buses = [x for x in usage.buses.values() if x >= len(model.buses["i2c"])]
    lacking = [pin for pin in pins if not model.has_pin(pin)]
    slips = [x for x, use in pins.items() if PinUse.PWM in use and x not in model.pwm_pins]
    slips += [
        x for x, use in pins.items() if PinUse.ANALOG_READ in use and x not in model.analog_pins
    ]
    return 10 * (len(ports) + len(buses) + len(lacking)) + len(slips)
