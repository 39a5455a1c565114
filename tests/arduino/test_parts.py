"""Each wired part, against its datasheet's signs and units and the true state in the trace."""

import math
import struct

import numpy as np
import pytest
from pytest import approx

from tests.arduino.probing import MOTORS, probe
from tests.support import OPEN_FLOOR

RING = list(range(30, 38))


def ball_at(degrees, metres):
    x, y = metres * math.cos(math.radians(degrees)), metres * math.sin(math.radians(degrees))
    return {**OPEN_FLOOR, "ball.x": f"{x} m", "ball.y": f"{y} m"}


def true(probed, column, ms):
    return np.interp(ms / 1000, probed.trace["time_s"], probed.trace[column])


@pytest.mark.parametrize(
    ("motor", "command"),
    [
        ({"pwm": 5, "dir": 24}, 0.2),
        ({"pwm": 5, "dir": 22}, -0.2),
        ({"pwm": 5, "dir": 22, "reversed": True}, 0.2),
        ({"in1": 5, "in2": 6}, -0.6),
        ({"pwm": 7, "in1": 24, "in2": 23}, 0.4),
        ({"pwm": 7, "in1": 22, "in2": 23}, 0),
        ({"pwm": 6}, 0.6),
        ({"pwm": 9}, 0),
        ({"pwm": 24, "dir": 6}, 0.6),
        ({"pwm": 6, "enable": 22}, 0),
        ({"servo": 8}, 0.5),
    ],
)
def test_each_kind_of_driver_gives_its_command(motor, command):
    assert probe("bridges", {"motors": [motor]}).commands_at(0.1) == approx([command, 0, 0])


def test_pwm_made_by_hand_is_averaged():
    assert probe("hand_made_pwm", {"motors": MOTORS}).commands_at(0.1)[0] == approx(0.25, abs=0.01)


def test_an_mf4015_takes_hundredths_of_a_degree_a_second():
    motor = {"robot.motor": {"preset": "mf4015", "top_speed": "3600 deg/s"}}
    probed = probe("can_motors", {"motors": [{"can_id": n} for n in (3, 2, 1)]}, motor)
    assert probed.commands_at(0.05) == approx([0, -0.5, 0])
    assert probed.commands_at(0.2) == [0, 0, 0]
    assert probed.numbers == [0, 0x142, 0xA2, 0]  # the reply is not there at once
    assert "0x149" in probed.warnings
    assert "waits for 0x88" in probed.warnings


@pytest.mark.parametrize("has_encoders", [False, True])
def test_an_mf4015_tells_its_speed_angle_and_health(has_encoders):
    robot = {"robot.motor": {"preset": "mf4015"}, "robot.battery": True}
    if has_encoders:
        robot["robot.encoders.counts_per_turn"] = 10_000
    probed = probe("can_replies", {"motors": [{"can_id": 1}]}, robot)
    ms, speed, total, angle, encoder, volts, while_on, echo, while_off = probed.numbers
    times = probed.trace["time_s"]
    dps = 6 * probed.trace["wheel1_rpm"] if has_encoders else np.full_like(times, 1800)
    so_far = times <= ms / 1000
    assert speed == approx(dps[so_far][-1], rel=0.02)
    assert total / 100 == approx(np.trapezoid(dps[so_far], times[so_far]), abs=1800 * 0.008)
    assert total > 36_000
    assert angle == approx(total % 36_000, abs=1800 * 0.4 + 1)  # asked up to a step later
    assert encoder / 65_536 == approx(angle / 36_000, abs=0.021)
    assert volts / 100 == approx(true(probed, "battery_v", ms), abs=0.1)
    assert (while_on, echo, while_off) == (0, 180_000, 0x10)
    assert "0xA1 has no effect" in probed.warnings


@pytest.mark.parametrize("is_reversed", [False, True])
def test_an_interrupt_counts_every_edge_of_an_encoder(is_reversed):
    motors = [{**each, "reversed": is_reversed} for each in MOTORS]
    motors[0]["encoder"] = [2, 3]
    probed = probe("encoders", {"motors": motors}, {"robot.encoders": True}, seconds=1)
    turns = abs(np.trapezoid(probed.trace["wheel1_rpm"], probed.trace["time_s"])) / 60
    on_one_line, on_both = probed.numbers
    assert on_both == approx(480 * turns, rel=0.01)
    assert on_one_line == approx(on_both / 2, abs=1)


def test_a_pulse_kicks_the_ball_out_of_the_notch_and_a_glitch_does_not():
    board = {"kicker": {"pin": 30, "active": "low"}, "notch": {"pin": "A3"}}
    robot = {"robot.kicker": True, "robot.notch_sensor": True}
    probed = probe("kick", board, {**ball_at(0, 0.14), **robot})
    assert probed.numbers == [1, 1023, 0]
    assert true(probed, "ball_x_m", 100) == approx(0.14)


@pytest.mark.parametrize(("pin", "is_held"), [(9, True), (10, False)])
def test_the_dribblers_pin_holds_the_ball_while_backing(pin, is_held):
    board = {"motors": MOTORS, "dribbler": {"pin": pin}}
    trace = probe("dribble", board, {**ball_at(0, 0.1157), "robot.dribbler": True}, seconds=1).trace
    assert trace["x_m"][-1] < -0.1
    assert (trace["ball_x_m"][-1] - trace["x_m"][-1] < 0.15) == is_held


def test_pwm_on_a_plain_pin_is_all_or_nothing():
    probed = probe("bridges", {"motors": [{"pwm": 25, "dir": 24}]})
    assert probed.commands_at(0.1)[0] == 1
    assert "no PWM on pin 25" in probed.warnings


def test_the_ring_goes_counter_clockwise_unless_told():
    widths = probe("ring_pulses", {"ball_ring": {"pins": RING}}, ball_at(60, 1)).numbers
    assert widths[1] > widths[2] > 200
    assert widths[3:] == [0] * 5
    board = {"ball_ring": {"pins": RING, "clockwise": True}}
    assert probe("ring_pulses", board, ball_at(-60, 1)).numbers == approx(widths, abs=1)


def test_a_pulse_is_100_us_longer_at_half_the_distance():
    board = {"ball_ring": {"pins": RING}}
    far, near, touching = (
        probe("ring_pulses", board, ball_at(0, x)).numbers[0] for x in (2.6, 1.3, 0.14)
    )
    assert near - far == approx(100, abs=1)
    assert near < touching < 500


def test_polling_pulse_in_and_a_filter_agree_on_the_waveform():
    ring = {"pins": ["A0", *RING[1:]]}
    polled, low, high, analog = probe("ring_polled", {"ball_ring": ring}).numbers
    assert low + high == approx(833, abs=1)
    assert polled == approx(low, abs=8)
    assert analog / 1024 == approx(high / 833, abs=0.003)


def test_active_gaps_say_how_many_receivers_are_on():
    gaps = {**ball_at(100, 0.5), "robot.ball_sensor.active_gaps": ["10 cm", "40 cm", "70 cm"]}
    probed = probe("ring_levels", {"ball_ring": {"pins": RING, "active": "high"}}, gaps)
    assert probed.numbers == [0, 1, 1, 1, 0, 0, 0, 0]


def test_a_multiplexer_and_an_mcp3008_give_the_same_voltages():
    def read(check, **wiring):
        ring = {"signal": "analog", "active": "high", **wiring}
        return probe(check, {"ball_ring": ring}, ball_at(-100, 0.6)).numbers

    values = read("multiplexed", pins=["A0"], select=[40, 41, 42])
    assert values[6] > values[5] > 0 == sum(values[:5])
    assert read("converter", pins=[53], chip="mcp3008") == values
    assert read("converter_by_hand", pins=[53], chip="mcp3008", soft_spi=[40, 41, 42]) == values


def test_the_floor_sensor_over_the_line_reads_white():
    settings = {
        "field.outer_area": "12 cm",
        "robot.y": "52 cm",
        "robot.floor_sensors": {"noise": 0, "distance": "8 cm"},
    }
    probed = probe("multiplexed", {"floor": {"pins": ["A0"], "select": [40, 41, 42]}}, settings)
    line = probed.numbers[1]
    assert probed.numbers == [256, line, 256, 256, 0, 0, 0, 0]
    assert line > 512


@pytest.mark.parametrize(("bearing", "zone"), [(0, 5), (60, 3), (-60, 7), (-115, 9), (180, 0)])
def test_the_seekers_zones_count_from_the_left(bearing, zone):
    direction, left, right = probe("seeker", {"ir_seeker": True}, ball_at(bearing, 0.5)).numbers
    assert direction == zone
    assert (left > 0, right > 0) == (zone == 3, zone >= 7)


def test_the_seekers_strength_is_150_at_the_robot_and_30_far_off():
    near, far = (probe("seeker", {"ir_seeker": True}, ball_at(60, x)) for x in (0.16, 1.6))
    assert (near.numbers[1], far.numbers[1]) == (approx(150, abs=5), approx(30, abs=5))


def test_a_bno055s_calibration_rises_step_by_step():
    probed = probe("bno055_calibration", {"imu": {"calibration": "0.15 s"}})
    assert probed.numbers == [0, 0x55, 0xAA, 0xFF]


@pytest.mark.parametrize(("place", "device"), [(0, "hmc5883l"), (1, "cmps"), (2, "hmc6352")])
def test_compasses_and_an_mpu6050s_motion_processor_follow_a_turn(place, device):
    board = {"motors": MOTORS, "compass": {"device": device}, "imu": {"device": "mpu6050"}}
    probed = probe("turned", board, seconds=0.4)
    ms, *headings, by_quaternion, queued, stored = probed.numbers
    turned = true(probed, "heading_deg", ms)
    assert turned > 20 and -headings[place] % 360 == approx(turned, abs=2)
    assert (by_quaternion, queued, stored) == (approx(turned, abs=2), 2 * 42, 9)


def test_a_pixy_answers_on_i2c_and_spi_with_a_picture_that_may_be_turned_and_flipped():
    view = {"robot.camera": {"rotation": "90 deg", "hmirror": True}}
    probed = probe("own_pixy", {"camera": True}, ball_at(90, 0.5) | view)
    for reply in (bytes(map(int, probed.numbers[:12])), bytes(map(int, probed.numbers[12:]))):
        sync, kind, length, _, signature, x, y = struct.unpack("<HBBHHHH", reply)
        assert (sync, kind, length, signature) == (0xC1AF, 0x21, 14, 1)
        assert (x, y) == (approx(158, abs=3), approx(52, abs=6))  # the ball is at the top


def test_a_bno055s_heading_grows_clockwise_and_its_rate_counter_clockwise():
    probed = probe("bno055", {"motors": MOTORS, "imu": True}, seconds=0.5)
    identity, unset, ms, heading, rate, quaternion_z, gravity, calibration = probed.numbers
    turned = true(probed, "heading_deg", ms)
    assert (identity, unset, gravity, calibration) == (0xA0, 0, 981, 0xFF)
    assert turned > 20
    assert heading == approx(360 - turned, abs=1)
    assert rate == approx(true(probed, "omega_dps", ms), rel=0.02)
    assert quaternion_z / 100 == approx(math.sin(math.radians(turned / 2)), abs=0.01)
    assert "CONFIG mode" in probed.warnings


def test_a_bno055_takes_settings_in_config_mode_and_is_deaf_after_a_reset():
    probed = probe("bno055_modes", {"imu": True}, seconds=0.7)
    milli_g, temperature, field, in_config, restart_ms, mode, units = probed.numbers
    assert (milli_g, temperature, field, in_config) == (1000, 77 // 2, 0, 0)
    assert (restart_ms, mode, units) == (approx(650, abs=1), 0, 0x80)
    assert "only in CONFIG mode" in probed.warnings
    assert "650 ms after a reset" in probed.warnings


def test_an_mpu6050_tells_of_each_sample_at_the_rate_and_in_the_way_that_were_set():
    probed = probe("mpu6050_samples", {"imu": {"device": "mpu6050", "interrupt": 2}})
    polled, before_enabling, pulses, cleared, latched = probed.numbers
    assert (polled, pulses) == (approx(20, abs=1), 20)
    assert (before_enabling, cleared, latched) == (0, 1, 0)


def test_an_mpu6050_sleeps_until_woken_and_follows_its_range():
    probed = probe("mpu6050", {"motors": MOTORS, "imu": {"device": "mpu6050"}}, seconds=0.5)
    identity, asleep, ms, rate, gravity = probed.numbers
    assert (identity, asleep, gravity) == (0x68, 0, 16384)
    assert rate / 32.8 == approx(true(probed, "omega_dps", ms), rel=0.02)


def test_an_echo_takes_58_us_for_each_centimetre():
    board = {"rangers": [{"trigger": 30, "echo": 32}, {"trigger": 31, "echo": 31}]}
    rangers = {"robot.rangers": {"angles": ["90 deg", "-90 deg"], "noise": 0}, "robot.y": "20 cm"}
    assert probe("rangers", board, rangers).numbers == approx([58.3 * 31, 58.3 * 71], rel=0.002)


@pytest.mark.parametrize(("check", "is_short"), [("short_trigger", True), ("rangers", False)])
def test_a_trigger_needs_ten_microseconds(check, is_short):
    probed = probe(check, {"rangers": [{"trigger": 30, "echo": 32}]}, {"robot.rangers": True})
    assert ("10 µs" in probed.warnings) == is_short


def test_a_pixy_sees_a_ball_on_the_left_in_the_left_of_its_frame():
    camera = {**ball_at(15, 0.5), "robot.camera": {"field_of_view": "60 deg", "noise": 0}}
    signature, x, y, width = probe("camera", {"camera": {"ball": 4, "goal": 0}}, camera).numbers
    assert (signature, x) == (4, 158 - 79)
    assert y > 104
    assert width == approx(316 * math.degrees(0.074 / 0.5) / 60, abs=1)
