"""From the `[board]` table to the parts that the firmware wires up at power-on.

A part has the name of its `WIRING` line in firmware/, and named values. Those are its
settings, its `index` in an array of tables, and whatever `_completed` adds from the scenario.
"""

import math
from collections.abc import Iterator

from kinebench.arduino.runtime.link import Values
from kinebench.arduino.runtime.peers import peer_parts
from kinebench.arduino.runtime.pinout import pinout
from kinebench.core.config.settings import declarations
from kinebench.soccer.sensors.sensor import ReadingKind
from kinebench.soccer.spec.board import parts
from kinebench.soccer.spec.board.helpers import RobotBoard
from kinebench.soccer.spec.board.models import BoardModel, board_model
from kinebench.soccer.spec.scenario import Scenario
from kinebench.soccer.world.readings import CHANNELS

Part = tuple[str, Values]

_READINGS = {
    name: each.cells for name, each in CHANNELS.items() if each.kind != ReadingKind.SAMPLES
}
SHARED_CELLS = max(cells.stop for cells in _READINGS.values())
_GOAL_HEIGHT_M = 0.1


def harness(scenario: Scenario, own: RobotBoard, step: float, seed: int) -> Iterator[Part]:
    board, model = scenario.board, board_model(scenario.board.model)
    skipped = {"floor": own.skipped("floor_sensor"), "ranges": own.skipped("ranger")}
    yield "readings", {name: x.start + skipped.get(name, 0) for name, x in _READINGS.items()}
    yield "model", _model_values(model, step, seed)
    yield from pinout(board, model)
    yield "usb", {"has_computer": board.usb}
    addresses = range(max(board.eeprom, default=-1) + 1)
    yield "eeprom", {"bytes": [board.eeprom.get(address, 0xFF) for address in addresses]}
    for pin, level in board.pins.items():
        share = level if isinstance(level, bool) else min(1, level / model.volts)
        yield "fixed_pin", {"pin": model.number(pin), "share": share}
    for key, part in board.wired_parts():
        _, table, *number = key.split(".")
        values = {name: getattr(part, name) for name in declarations(type(part))}
        values |= {name: [model.number(x) for x in pins] for name, _, pins in part.pin_settings()}
        values["index"] = int(number[0]) - 1 if number else 0
        if table == "motors":
            values["index"] += own.skipped("wheel")
        yield from ((name, values | more) for name, more in _completed(table, part, scenario, own))
    yield from peer_parts(own)


def _model_values(model: BoardModel, step: float, seed: int) -> Values:
    return {
        "step": step,
        "seed": (seed + 1) * 2654435761 % 2**31,  # neighbouring seeds must not start alike
        **{f"{name}_cost": cost for name, cost in model.costs.items()},
        "adc_bits": model.adc_bits,
        "pwm_bits": model.pwm_bits,
        "volts": model.volts,
        "serial_buffer": model.serial_buffer,
        "usb_serial": model.usb_serial,
        "swapped_i2c": model.swapped_i2c,
        "interrupt_pins": model.interrupt_pins,
    }


def _completed(
    table: str, part: parts.WiredPart, scenario: Scenario, own: RobotBoard
) -> Iterator[Part]:
    """The firmware's parts for one table, each with the values that it needs besides."""
    robot = scenario.robot
    match part:
        case parts.Driver():
            if part.can_id:
                counts = robot.encoders.counts_per_turn if robot.encoders else 0
                speed = math.degrees(robot.motor.full_command_speed)
                yield "mf4015", {"full_speed": speed, "counts_per_turn": counts}
            elif part.qik is not None:
                yield "qik", {}
            elif part.channel:
                yield (part.shield or "daisen").replace("-", "_"), {}
            elif part.is_driven:
                yield "bridge", {}
            if part.encoder:
                yield "encoder", {}
        case parts.Ring():
            yield table, _ring_values(part, scenario)
        case parts.IrSeeker():
            name = "clock_seeker" if part.device == "bbr" else table
            ball: Values = {"range": robot.ball_sensor.range, "waveform": scenario.ball.waveform}
            for channel, facing in part.facings.items():
                yield name, {"channel": channel, "facing": math.degrees(facing), **ball}
        case parts.Imu() | parts.Compass():
            yield part.device, {"address": part.answers_at}
        case parts.Ranger() if robot.rangers and part.device != "hc-sr04":
            name = part.device.replace("-", "_")
            yield name, {"address": part.answers_at, "interval": robot.rangers.interval}
        case parts.Floor() if robot.floor_sensors:
            count = len(robot.floor_sensors.angles) - own.skipped("floor_sensor")
            yield from ((table, x) for x in _floor_values(part, count, scenario))
        case parts.Pixy() if robot.camera:
            sizes = {"ball_size": scenario.ball.diameter, "goal_width": scenario.field.goal_width}
            view = {"rotation": robot.camera.rotation, "hmirror": robot.camera.hmirror}
            view["view"] = robot.camera.field_of_view
            centre: Values = {"centre": robot.camera.mirror_centre}
            yield table, {"goal_height": _GOAL_HEIGHT_M, **view, **sizes, **centre}
            yield "pixy_port", {}
        case parts.OwnDevice():
            pass  # `Device` and `peer_parts` wire these
        case _:
            yield table, {}


def _floor_values(floor: parts.Floor, count: int, scenario: Scenario) -> Iterator[Values]:
    """A multiplexer with select pins of its own is a bank of its own."""
    if not floor.own_select:
        yield {"count": count, "first": 0}
        return
    number, bits = board_model(scenario.board.model).number, floor.select_bits
    for i, pin in enumerate(floor.pins):
        select = [number(x) for x in floor.select[i * bits : (i + 1) * bits]]
        first = i << bits
        yield {"pins": [number(pin)], "select": select, "count": count - first, "first": first}


def _ring_values(ring: parts.Ring, scenario: Scenario) -> Values:
    sensor = scenario.robot.ball_sensor
    return {
        "count": len(ring.facings),
        "signal": "levels" if sensor.active_gaps else ring.signal,
        "is_counted": bool(sensor.active_gaps),
        "view": math.degrees(ring.view),
        "range": sensor.range,
        "waveform": scenario.ball.waveform,
        "facings": [*map(math.degrees, ring.facings)],
    }
