"""Every declared reading reaches all who are to get it, whatever sensors there are."""

import json
import math
import re
from typing import get_args

import gymnasium
import pytest

import kinebench
import kinebench.gym
from tests import reference
from tests.interfaces import ReadingKind, Sensor, Use

PARTS = [table for table in reference.settings() if table.startswith("robot.")]
SENSORS = {
    name: part
    for name, part in vars(kinebench.load(set={table: {} for table in PARTS}).robot).items()
    if isinstance(part, Sensor)
}
EVERY_SENSOR = {f"robot.{name}": {} for name in SENSORS} | {
    "robot.gyro": {"raw_rates": True},
    "robot.ball_sensor": {"active_gaps": ["1 m"], "dropout": 0},
    "robot.rangers": {"range": "1 m"},  # the ranger that looks ahead has no echo
    "ball.y": "20 cm",
}
ROBOT = kinebench.load(set=EVERY_SENSOR).robot
TYPES = {ReadingKind.FLAG: bool, ReadingKind.COUNT: int, ReadingKind.TOTAL: int}
COMMON = {"time": float, "kickoff": bool, "battery_voltage": float}
PYTHON = """
import json
def NAME(s, memory, api):
    if abs(s.time - 0.1) < 1e-9:
        print(json.dumps({name: getattr(s, name) for name in READINGS}))
"""
JAVASCRIPT = """
if (Math.abs(s.time - 0.1) < 1e-9)
  console.log(JSON.stringify(Object.fromEntries(READINGS.map((name) => [name, s[name]]))));
return [0.5, 0, -0.3];
"""
PROGRAMS = {
    "look.py": PYTHON.replace("NAME", "control") + "    return [0.5, 0, -0.3]\n",
    "look.js": JAVASCRIPT,
    "device.py": PYTHON.replace("NAME", "send"),
}


def declared():
    """Each sensor's name, and the name and the declaration of each of its readings."""
    for sensor, part in SENSORS.items():
        _, record = get_args(part.__orig_bases__[0])
        yield from ((sensor, name, getattr(record, name)) for name in record.__annotations__)


def columns_of(name, trace):
    """The manual gives the first. Those of a list are numbered."""
    pattern = reference.readings()[name].replace("1", r"\d+")
    return [column for column in trace if re.fullmatch(pattern, column)]


def test_no_two_sensors_name_a_reading_alike():
    names = [name for _, name, _ in declared()]
    assert len({*names, *COMMON}) == len(names) + len(COMMON)
    assert {*names, *COMMON} >= reference.readings().keys()


@pytest.mark.parametrize("file", PROGRAMS)
def test_a_program_gets_what_the_trace_has(file, folder, capfd):
    is_device = file == "device.py"
    use = Use.DEVICE if is_device else Use.PROGRAM
    readings = {name: each for _, name, each in declared() if use in each.use}
    types = {name: x for name, x in COMMON.items() if is_device or name != "battery_voltage"}
    types |= {name: TYPES.get(each.kind, float) for name, each in readings.items()}
    names = json.dumps(list(types))
    (folder / file).write_text(PROGRAMS[file].replace("READINGS", names))
    (folder / "idle.ino").write_text("void setup() {}\nvoid loop() { delay(10); }\n")
    board = {"board.devices": [{"file": file, "serial": 0}]} if is_device else {}
    controller = "idle.ino" if is_device else file
    trace = kinebench.run(controller=controller, seconds=0.2, set=EVERY_SENSOR | board).trace
    seen = json.loads(capfd.readouterr().err.splitlines()[-1])
    assert seen["ranges"][0] is None
    assert len(seen["gyro_rates"]) == (4 if is_device else 20)
    for name, kind in types.items():
        values = seen[name] if isinstance(seen[name], list) else [seen[name]]
        if file != "look.js":  # JavaScript has one type of number
            assert {type(x) for x in values if x is not None} <= {kind}
        if name in readings and Use.TRACE in readings[name].use:
            recorded = [trace[column][5] for column in columns_of(name, trace)]
            assert values == [None if math.isnan(x) else x for x in recorded], name


def test_gymnasium_observes_what_the_trace_has():
    settings = {"set": EVERY_SENSOR, "seconds": 0.02}
    env = gymnasium.make("Kinebench/Soccer-v0", random_start=False, **settings)
    seen = dict(zip(env.unwrapped.observation_names, env.reset(seed=0)[0], strict=True))
    trace = kinebench.run(controller=lambda s, memory, api: [0, 0, 0], **settings).trace
    for sensor, name, each in (x for x in declared() if Use.GYM in x[2].use):
        is_angle = each.kind in (ReadingKind.BEARING, ReadingKind.HEADING)
        pattern = (each.label or name) + ("_sin" if is_angle else r"\d*")
        observed = [seen.pop(label) for label in list(seen) if re.fullmatch(pattern, label)]
        assert observed, name
        if Use.TRACE in each.use:
            scale = getattr(ROBOT, sensor).full_scale(name, ROBOT.chassis)
            values = [trace[column][0] for column in columns_of(name, trace)]
            shares = [math.sin(math.radians(x)) if is_angle else x / scale for x in values]
            assert observed == pytest.approx([1 if math.isnan(x) else x for x in shares]), name
    assert all(name.endswith(("_seen", "_cos", "_change")) for name in seen)


def test_the_columns_and_observations_keep_their_order():
    sensors = ("notch_sensor", "encoders", "floor_sensors", "camera", "kicker", "battery")
    settings = {f"robot.{name}": True for name in sensors} | {
        "robot.gyro.raw_rates": True,
        "robot.ball_sensor.active_gaps": ["1 m"],
        "robot.rangers.angles": ["0 deg"],
        "robot.floor_sensors": {"angles": ["0 deg"]},
    }
    trace = kinebench.run(controller=lambda *_: [0, 0, 0], seconds=0.02, set=settings).trace
    assert " ".join(trace) == (
        "time_s x_m y_m heading_deg vx_mps vy_mps omega_dps m1 wheel1_rpm slip1_mps "
        "m2 wheel2_rpm slip2_mps m3 wheel3_rpm slip3_mps path_m mean_slip_mps "
        "ball_angle_deg true_ball_angle_deg yaw_deg active_receivers ball_in_notch "
        "encoder1 encoder2 encoder3 range1_m brightest_floor "
        "camera_ball_deg camera_goal_deg camera_own_goal_deg kick battery_v battery_a "
        "ball_x_m ball_y_m ball_vx_mps ball_vy_mps goals own_goals"
    )
    names = gymnasium.make("Kinebench/Soccer-v0", set=settings).unwrapped.observation_names
    assert " ".join(names).startswith(
        "ball_seen ball_cos ball_sin yaw_cos yaw_sin yaw_change gyro_rate ball_in_notch "
        "active_receivers encoder1 encoder2 encoder3 range1 floor1 camera_ball_seen"
    )
