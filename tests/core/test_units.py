"""Quantities as people type them, each in a setting of its kind."""

import functools
import math

import pytest
from pytest import approx

import kinebench

MASS, LENGTH, TIME = "ball.mass", "ball.y", "rules.penalty_time"
ANGLE, SPEED, TURN_RATE = "robot.heading", "speed", "robot.gyro.bias"
TORQUE, INERTIA = "robot.motor.stall_torque", "robot.motor.rotor_inertia"
CHARGE, RESISTANCE = "robot.battery.capacity", "robot.battery.resistance"


def read(key, text):
    return functools.reduce(getattr, key.split("."), kinebench.load(set={key: text}))


@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [
        (MASS, "1,1 kg", 1.1),
        (MASS, "0,5 кг", 0.5),
        (MASS, "0,125kg", 0.125),
        (MASS, "1 100 g", 1.1),
        (MASS, "1\u202f100,5 гр.", 1.1005),
        (MASS, "1.100 KG", 1.1),
        (LENGTH, "−5 mm", -0.005),
        (LENGTH, " +5\u00a0см ", 0.05),
        (LENGTH, ".5 metres", 0.5),
        (LENGTH, "５０ ｍｍ", 0.05),
        (LENGTH, "0", 0),
        (TIME, "500 µs", 5e-4),
        (TIME, "4 мс", 0.004),
        (TIME, "2 минуты", 120),
        (ANGLE, "180°", math.pi),
        (ANGLE, "180º", math.pi),
        (ANGLE, "90 град.", math.pi / 2),
        (SPEED, "0,8 м/с", 0.8),
        (SPEED, "80 cm per second", 0.8),
        (TURN_RATE, "60 об/мин", math.tau),
        (TURN_RATE, "60 tr/min", math.tau),
        (TURN_RATE, "60 RPM", math.tau),
        (TURN_RATE, "360 °/с", math.tau),
        (TURN_RATE, "360 dps", math.tau),
        (TORQUE, "0.2 Nm", 0.2),
        (TORQUE, "0,2 Н·м", 0.2),
        (TORQUE, "200 mNm", 0.2),
        (TORQUE, "2 kg·cm", 0.196133),
        (TORQUE, "2 kg.cm", 0.196133),
        (TORQUE, "2 кг/см", 0.196133),
        (TURN_RATE, "60 min⁻¹", math.tau),
        (SPEED, "0.8 м/c", 0.8),
        (TORQUE, "2 kg-cm", 0.196133),
        (TORQUE, "2 кгс·см", 0.196133),
        (INERTIA, "81 g·cm²", 81e-7),
        (INERTIA, "1,9e-4 кг*м^2", 1.9e-4),
        (INERTIA, "1.9×10⁻⁴ kg m2", 1.9e-4),
        (INERTIA, "1.9*10^-4 kg*m**2", 1.9e-4),
        (CHARGE, "1300 mAh", 4680),
        (CHARGE, "1300 мА·ч", 4680),
        (RESISTANCE, "50 mΩ", 0.05),
    ],
)
def test_quantities_read_as_people_type_them(key, text, expected):
    assert read(key, text) == approx(expected)


@pytest.mark.parametrize(
    ("key", "text", "words"),
    [
        (MASS, "1,100 g", "could mean 1.100 or 1100"),
        (MASS, "1.100,5 g", "one decimal mark"),
        (MASS, "1 10 g", "not a unit of mass"),
        (LENGTH, "50", 'no unit. Write, say, "50 cm"'),
        (LENGTH, 50, "no unit"),
        (LENGTH, "50 kg", "not a unit of length"),
        (LENGTH, "10³ mm", "not a unit"),
        (LENGTH, "1/2 in", "not a unit"),
        (LENGTH, "9^9^9 m", "not a unit"),
        (LENGTH, "1e999 m", "not a number"),
        (LENGTH, "nan m", "not a number"),
        (LENGTH, True, "not a number"),
        (TURN_RATE, "10 Hz", "not a unit of turn rate"),
    ],
)
def test_anything_doubtful_is_refused(key, text, words):
    with pytest.raises(kinebench.InputError, match=words):
        read(key, text)
