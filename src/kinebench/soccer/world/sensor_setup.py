"""Fit a robot with the sensors that its settings name."""

from kinebench.soccer.pitch.field import Field
from kinebench.soccer.sensors.ball_ring import fit_ball_ring
from kinebench.soccer.sensors.camera import fit_camera
from kinebench.soccer.sensors.floor import fit_floor_ring
from kinebench.soccer.sensors.gyro import fit_gyro
from kinebench.soccer.sensors.notch import fit_zone
from kinebench.soccer.sensors.rangers import fit_rangers
from kinebench.soccer.sensors.suite import Sensors
from kinebench.soccer.spec.robot import Robot


def fit_sensors(sensors: Sensors, robot: Robot, field: Field, dt: float, seed: str) -> None:
    sensors.was_placed = True
    fit_ball_ring(sensors.ring, robot.ball_sensor, dt, seed)
    fit_gyro(sensors.gyro, robot.gyro, robot.heading, seed)
    if robot.notch_sensor:
        sensors.has_notch = True
        fit_zone(sensors.notch, robot.notch_sensor)
    if robot.encoders:
        sensors.counts_per_turn = robot.encoders.counts_per_turn
    if robot.rangers:
        fit_rangers(sensors.rangers, robot.rangers, seed)
    if robot.floor_sensors:
        fit_floor_ring(sensors.floor, robot.floor_sensors, robot.radius, seed)
    if robot.camera:
        fit_camera(sensors.camera, robot.camera, field.length / 2, seed)
