"""What a survey found, as data and as text."""

from collections.abc import Iterator
from typing import Any

from kinebench.arduino.runtime.usage import PinUse
from kinebench.arduino.wiring.draft import WiringDraft
from kinebench.arduino.wiring.survey import SurveyRun

_CALLS = {
    PinUse.INPUT: "INPUT",
    PinUse.PULLUP: "INPUT_PULLUP",
    PinUse.OUTPUT: "OUTPUT",
    PinUse.READ: "digitalRead",
    PinUse.ANALOG_READ: "analogRead",
    PinUse.WRITTEN: "digitalWrite",
    PinUse.PWM: "analogWrite",
    PinUse.PULSE_IN: "pulseIn",
    PinUse.INTERRUPT: "attachInterrupt",
    PinUse.SERVO: "Servo",
    PinUse.DECORATIVE: "light or sound",
    PinUse.ENCODER: "Encoder",
}


def summarise(draft: WiringDraft, run: SurveyRun) -> dict[str, Any]:
    usage = draft.usage
    pins = [
        {
            "pin": pin,
            "label": draft.model.label(pin),
            "name": draft.names[pin].text if pin in draft.names else None,
            "uses": _calls(use),
        }
        for pin, use in sorted(usage.pins.items())
    ]
    ports = [
        {"port": port.name, "baud": port.baud, "read": port.read, "written": port.written}
        for _, port in sorted(usage.ports.items())
    ]
    return {
        "model": draft.model.name,
        "pins": pins,
        "serial": ports,
        "i2c_addresses": sorted(usage.addresses),
        "can_ids": sorted(usage.can_ids),
        "spi": usage.spi,
        "eeprom": usage.eeprom,
        "motors_moved": run.has_moved,
        "waiting_for": run.waiting_for,
        "draft": draft.text(),
    } | ({"error": str(run.failure)} if run.failure else {})


def as_scenario(summary: dict[str, Any]) -> str:
    """The findings are comments, so all of it can be saved as a file."""
    comments = [f"# {line}".rstrip() for line in _findings(summary)]
    return "\n".join([*comments, "", summary["draft"]])


def _calls(use: PinUse) -> list[str]:
    if use & (PinUse.PULLUP | PinUse.DECORATIVE):
        use &= ~PinUse.INPUT
    return [call for flag, call in _CALLS.items() if flag in use]


def _findings(summary: dict[str, Any]) -> Iterator[str]:
    rows = [(f"pin {x['label']}", x["name"] or "", ", ".join(x["uses"])) for x in summary["pins"]]
    for port in summary["serial"]:
        ways = ", ".join(way for way in ("read", "written") if port[way])
        rows.append((port["port"], f"{port['baud']} baud" if port["baud"] else "", ways))
    for bus, key in (("I2C", "i2c_addresses"), ("CAN", "can_ids")):
        rows += [(bus, "", ", ".join(f"{x:#04x}" for x in summary[key]))] if summary[key] else []
    rows += [(name.upper(), "", "") for name in ("spi", "eeprom") if summary[name]]
    yield "The sketch used:" if rows else "The sketch used no pin and no bus."
    first, second = (max((len(row[i]) for row in rows), default=0) for i in (0, 1))
    yield from (f"  {what:{first}}  {name:{second}}  {how}" for what, name, how in rows)
    yield ""
    if summary["motors_moved"]:
        yield "With the draft below, the motors move. Check each guess against the robot."
        yield "If it spins or misses the ball, check reversed, the motors' order and clockwise."
    else:
        yield "With the draft below, the motors do not move yet."
        yield from (f"The sketch may be waiting for {each}." for each in summary["waiting_for"])
