"""From the `[board]` table to the parts that the firmware wires up at power-on.

A part is a name and numbers, in the order in which its C++ class in firmware/core/wired reads them.
A list goes as its length and then its values.
"""

import math
from collections.abc import Iterator, Sequence

from kinebench.soccer.sensors.suite import Readings
from kinebench.soccer.spec.board import parts
from kinebench.soccer.spec.board.models import BoardModel, board_model
from kinebench.soccer.spec.board.values import PinName
from kinebench.soccer.spec.scenario import Scenario

Part = tuple[str, Sequence[float]]

_COSTS = ("block", "digital", "analog_read", "analog_write", "clock", "loop")
_READINGS = (
    *("yaw", "active_receivers", "ball_in_notch", "encoders", "ranges", "floor"),
    *("camera_ball", "camera_goal", "camera_own_goal", "camera_distances"),
    *("infrared_direction", "infrared_distance"),
    *("turn_rate", "forward_acceleration", "left_acceleration", "battery_voltage"),
)
_GOAL_HEIGHT_M = 0.1


def harness(scenario: Scenario, step: float, seed: int) -> Iterator[Part]:
    board, model = scenario.board, board_model(scenario.board.model)
    yield "model", _model_numbers(model, step, seed)
    for name, pins in model.ports.items():
        yield "avr_port", [ord(name), *_listed(pins)]
    cells = range(max(board.eeprom, default=-1) + 1)
    yield "eeprom", _listed([board.eeprom.get(address, 0xFF) for address in cells])
    for pin, level in board.pins.items():
        share = level if isinstance(level, bool) else min(1, level / model.volts)
        yield "fixed_pin", [model.number(pin), share]
    for press in board.buttons:
        yield "button", [*_pins(model, press.pin), press.active == "low", press.at, press.hold]
    yield from _actuators(scenario, model)
    yield from _sensors(scenario, model)


def _model_numbers(model: BoardModel, step: float, seed: int) -> list[float]:
    fields = dict(Readings.dtype.fields or {})
    return [
        step,
        (seed + 1) * 2654435761 % 2**31,  # neighbouring seeds must not start alike
        *(model.costs[name] for name in _COSTS),
        *(model.adc_bits, 2**model.pwm_bits - 1, model.volts),
        *(model.serial_buffer, model.usb_serial),
        *_listed(model.interrupt_pins),
        *_listed([pin for pin in range(model.pin_count) if pin not in model.pwm_pins]),
        *_listed([fields[name][1] for name in _READINGS]),
    ]


def _actuators(scenario: Scenario, model: BoardModel) -> Iterator[Part]:
    board, robot = scenario.board, scenario.robot
    for wheel, motor in enumerate(board.motors):
        place = (wheel, -1 if motor.reversed else 1)
        pins = _pins(model, motor.pwm, motor.dir, motor.in1, motor.in2, motor.servo, motor.enable)
        if motor.can_id:
            counts = robot.encoders.counts_per_turn if robot.encoders else 0
            full_speed = math.degrees(robot.motor.full_command_speed)
            yield "mf4015", [*place, motor.can_id, full_speed, counts]
        elif motor.is_driven:
            yield "bridge", [*place, *pins]
        if motor.encoder:
            yield "encoder", [*place, *_pins(model, *motor.encoder, None)]
    if board.kicker:
        yield "kicker", [*_pins(model, board.kicker.pin), board.kicker.active == "low"]
    if board.dribbler:
        yield "dribbler", _pins(model, board.dribbler.pin)


def _sensors(scenario: Scenario, model: BoardModel) -> Iterator[Part]:
    board, robot = scenario.board, scenario.robot
    if board.ball_ring:
        yield "ball_ring", _ring_numbers(board.ball_ring, scenario, model)
    if board.ir_seeker:
        yield "ir_seeker", [board.ir_seeker.address, robot.ball_sensor.range]
    if board.imu:
        yield board.imu.device, [board.imu.answers_at, *_pins(model, board.imu.interrupt)]
    if board.floor and robot.floor_sensors:
        yield "floor", _bank_numbers(board.floor, len(robot.floor_sensors.angles), model)
    for index, ranger in enumerate(board.rangers):
        yield "ranger", [index, *_pins(model, ranger.trigger, ranger.echo)]
    if board.notch:
        yield "notch", [*_pins(model, board.notch.pin), board.notch.active == "low"]
    if (pixy := board.camera) and robot.camera:
        ball, goal = [scenario.ball.diameter] * 2, (scenario.field.goal_width, _GOAL_HEIGHT_M)
        targets = (pixy.ball, *ball, pixy.goal, *goal, pixy.own_goal, *goal)
        yield "camera", [robot.camera.field_of_view, *targets]


def _ring_numbers(ring: parts.Ring, scenario: Scenario, model: BoardModel) -> list[float]:
    sensor = scenario.robot.ball_sensor
    count = len(ring.angles) or ring.channels
    angles = [math.degrees(x) for x in ring.angles] or [360 * i / count for i in range(count)]
    view = math.degrees(ring.field_of_view or min(max(math.pi / 2, 2 * math.tau / count), math.pi))
    is_counted = bool(sensor.active_gaps)
    return [
        *_bank_numbers(ring, count, model),
        ("pulses", "levels", "analog").index("levels" if is_counted else ring.signal),
        *(is_counted, view, sensor.range),
        *_listed([-angle if ring.clockwise else angle for angle in angles]),
    ]


def _bank_numbers(bank: parts.Ring | parts.Floor, count: int, model: BoardModel) -> list[float]:
    return [
        *(count, bank.active == "low", bank.chip == "mcp3008"),
        *_listed(_pins(model, *bank.pins)),
        *_listed(_pins(model, *bank.select)),
        *_pins(model, *bank.soft_spi or [None] * 3),
    ]


def _pins(model: BoardModel, *pins: PinName | None) -> list[int]:
    return [-1 if pin is None else model.number(pin) for pin in pins]


def _listed(values: Sequence[float]) -> list[float]:
    return [len(values), *values]
