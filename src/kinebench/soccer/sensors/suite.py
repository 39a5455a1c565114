"""All of one robot's sensors, and the readings that they hand to its program."""

from typing import Annotated

from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.soccer.physics.ball import ball_is_in
from kinebench.soccer.physics.model import MAX_WHEELS, Model, Zone
from kinebench.soccer.physics.state import State
from kinebench.soccer.pitch.markings import Markings
from kinebench.soccer.sensors.ball_ring import BallRing, read_ball_ring, watch_ball
from kinebench.soccer.sensors.camera import CameraUnit, find_blobs, take_frame
from kinebench.soccer.sensors.encoders import read_encoder
from kinebench.soccer.sensors.floor import MAX_FLOOR_SENSORS, FloorRing, read_floor
from kinebench.soccer.sensors.gyro import GyroUnit, read_gyro, sample_gyro
from kinebench.soccer.sensors.rangers import MAX_RANGERS, RangerSet, read_rangers


class Readings(Struct):
    """Angles are in degrees. NaN stands for nothing seen."""

    time: float
    ball_angle: float
    yaw: float
    active_receivers: int
    ball_in_notch: bool
    gyro_rate_count: int
    kickoff: bool
    encoders: Annotated[Array[int], MAX_WHEELS]
    ranges: Annotated[Array[float], MAX_RANGERS]
    floor: Annotated[Array[float], MAX_FLOOR_SENSORS]
    camera_ball: float
    camera_goal: float
    camera_own_goal: float
    # What emulated hardware makes its signals from. No program is handed these.
    camera_distances: Annotated[Array[float], 3]
    infrared_direction: float
    infrared_distance: float
    turn_rate: float
    forward_acceleration: float
    left_acceleration: float
    battery_voltage: float


class Sensors(Struct):
    readings: Readings
    period: int  # physics steps between two readings
    due_step: int
    was_placed: bool
    has_notch: bool
    notch: Zone
    counts_per_turn: float  # 0 without encoders
    rangers: RangerSet
    floor: FloorRing
    camera: CameraUnit
    gyro: GyroUnit
    ring: BallRing


@kernel
def sample_sensors(sensors: Sensors, model: Model, state: State, robot: int) -> None:
    """After each physics step."""
    index = model.robots[robot].body
    watch_ball(sensors.ring, model, state, index, sensors.period)
    sample_gyro(sensors.gyro, state.bodies[index], state.time)


@kernel
def read_sensors(
    sensors: Sensors, markings: Markings, model: Model, state: State, robot: int
) -> None:
    """Before each call of the program."""
    design, readings, gyro = model.robots[robot], sensors.readings, sensors.gyro
    body = state.bodies[design.body]
    sighting = read_ball_ring(sensors.ring)
    readings.time = state.time
    readings.kickoff, sensors.was_placed = sensors.was_placed, False
    readings.ball_angle, readings.active_receivers = sighting.bearing, sighting.active
    readings.infrared_direction, readings.infrared_distance = sighting.direction, sighting.distance
    readings.yaw = read_gyro(gyro, body, state.time)
    readings.gyro_rate_count, gyro.rate_count = gyro.rate_count, 0
    readings.turn_rate = gyro.mean_rate
    readings.forward_acceleration = gyro.forward_acceleration
    readings.left_acceleration = gyro.left_acceleration
    readings.battery_voltage = state.robots[robot].supply_voltage
    if sensors.has_notch:
        readings.ball_in_notch = ball_is_in(sensors.notch, model, state, design.body)
    if sensors.counts_per_turn > 0.0:
        for i in range(design.wheel_count):
            wheel = state.robots[robot].wheels[i]
            readings.encoders[i] = read_encoder(sensors.counts_per_turn, wheel)
    if sensors.rangers.count > 0:
        read_rangers(sensors.rangers, model, state, design.body, readings.ranges)
    if sensors.floor.count > 0:
        read_floor(sensors.floor, markings, body, readings.floor)
    if take_frame(sensors.camera, state.time):
        readings.camera_ball, readings.camera_goal, readings.camera_own_goal = find_blobs(
            sensors.camera, model, state, design.body, readings.camera_distances
        )
