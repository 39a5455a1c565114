"""The whole loop: a robot drives the manoeuvres, and its printed logs give back its values."""

import csv

import numpy as np
import pytest

import kinebench

# All well away from the catalogue's, which the fit starts from.
TRUTH = {
    "robot.motor.no_load_speed": ("720 rpm", 720 * np.pi / 30),
    "robot.motor.stall_torque": ("0.15 N*m", 0.15),
    "robot.motor.rotor_inertia": ("2.6e-4 kg*m^2", 2.6e-4),
    "carpet.rolling_resistance": (0.08, 0.08),
    "carpet.side_resistance": (0.15, 0.15),
}
PARTS = {"lifted": (1, 13.5), "carpet": (2, 21), "check": (3, 4.5)}


def drive(target, name, capfd, settings):
    part, seconds = PARTS[name]
    settings = settings | {"params.PART": part} | ({"carpet.grip": 0} if part == 1 else {})
    capfd.readouterr()
    result = kinebench.run(target, seconds=seconds, set=settings)
    with open(f"{name}.txt", "w", encoding="utf-8") as file:  # noqa: PTH123
        file.write("".join(capfd.readouterr()))
    assert result.summary["wall_hits"] == result.summary["contacts"] == 0
    return result


@pytest.mark.parametrize("target", ["calibrate", "calibrate-sketch"])
def test_the_printed_logs_give_back_the_robots_values(target, folder, capfd):
    for name in PARTS:
        drive(target, name, capfd, {key: written for key, (written, _) in TRUTH.items()})
    fit = kinebench.fit(target, ["lifted.txt", "carpet.txt"], free=list(TRUTH), check="check.txt")
    for key, (_, value) in TRUTH.items():
        assert fit.summary["values"][key]["value"] == pytest.approx(value, rel=0.05), key
    assert fit.summary["check_rms"] < fit.summary["check_rms_before"] / 3


@pytest.mark.parametrize(("gyro", "device"), [(1, "bno055"), (2, "mpu6050")])
def test_the_sketch_logs_the_turn_that_the_robot_makes(gyro, device, folder, capfd):
    settings = {"params.GYRO": gyro, "board.imu.device": device}
    trace = drive("calibrate-sketch", "check", capfd, settings).trace
    lines = (folder / "check.txt").read_text("utf-8").splitlines()
    rows = [*csv.DictReader(line for line in lines if line.count(",") > 3)]
    name, truth = ("yaw_deg", "heading_deg") if gyro == 1 else ("omega_dps", "omega_dps")
    time_us, logged = (np.array([float(row[x]) for row in rows]) for x in ("time_us", name))
    logged = np.unwrap(logged, period=360) if gyro == 1 else logged
    true = np.interp(time_us / 1e6, trace["time_s"], trace[truth])
    assert np.std(logged - true) < 0.1 * np.std(true)


@pytest.mark.parametrize("preset", ["three-50mm", "four-50mm"])
def test_a_fast_robot_keeps_to_the_room_that_the_manual_asks_for(preset, folder, capfd):
    settings = {"robot.motor.preset": "pololu-1000", "robot.wheels.preset": preset}
    trace = drive("calibrate", "carpet", capfd, settings).trace
    assert np.ptp(trace["x_m"]) < 1
    assert np.ptp(trace["y_m"]) < 0.6
