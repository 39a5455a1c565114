"""Time, interrupts, the monitor and the state at start-up, as a sketch sees them."""

import re

import numpy as np
import pytest
from pytest import approx

import kinebench
from tests.arduino.probing import MOTORS, PROBES, probe


def test_waits_last_as_long_as_asked_also_in_a_constructor():
    constructed, delayed, spun, hundred, reading = probe("waits").numbers
    assert constructed == 3
    assert 25_000 <= delayed < 25_010
    assert 5000 <= spun < 5000 + 2 * 16  # two calls of micros, each a stride late at most
    assert 98 * 1024 <= hundred < 98 * 1024 + 10  # the first tick that makes millis 100
    assert reading == approx(100 * 0.112, abs=2 * 1.024)  # two ticks of millis


def test_a_timer_breaks_into_a_loop_that_calls_nothing():
    assert probe("timer_flag").numbers == [approx(150_000, abs=15)]


def test_interrupts_that_come_while_they_are_off_run_once_afterwards():
    assert probe("masked_timer").numbers == [10, 11]


def test_a_full_serial_buffer_holds_the_sketch_up_at_the_baud_rate():
    assert probe("slow_printing").numbers == [approx((256 - 64) * 10 / 9.6, abs=1)]


def test_the_monitor_joins_split_letters_and_drops_control_codes():
    assert probe("text_output").lines == [" -1.26 0 2.50 10 ", "-42 right", "hé[2J"]


def test_random_follows_the_trials_seed_until_the_sketch_sets_its_own():
    first, again, other = (probe("chance", seed=seed).numbers for seed in (1, 1, 2))
    assert first == again
    assert first[0] != other[0]
    assert first[1:] == other[1:] == [16807, 16807**2]


def test_fixed_pins_and_eeprom_are_there_at_the_start():
    board = {
        "pins": {"30": "high", "A1": "1.25 V"},
        "eeprom": {"1": 7, "2": {"int16": -600}, "0x4": {"float": 1.5}},
    }
    assert probe("start_state", board).numbers == [1, 1, 0, 256, 256, 7, -600, 1.5, 255]


def test_a_button_is_down_for_each_press():
    presses = [{"pin": 30, "at": "50 ms", "hold": "31 ms"}, {"pin": 30, "at": "0.1 s"}]
    ticks = [time // 1.024 for time in (50, 81, 100, 300)]
    numbers = probe("presses", {"buttons": presses}, seconds=0.4).numbers
    assert numbers == [int(1.024 * each) for each in ticks]


def test_port_registers_reach_the_megas_pins():
    probed = probe("ports", {"motors": MOTORS, "pins": {"37": "high", "30": "high"}})
    assert probed.numbers == [0b10000001, 0b001]
    assert probed.commands_at(0.2) == [1, -1, -1]


@pytest.mark.parametrize("model", ["teensy4", "esp32", "rp2040"])
def test_each_chips_own_calls_give_pwm_a_timer_and_twelve_bits(model):
    board = {"motors": [{"pwm": 5, "dir": 4}], "pins": {"A0": "0.825 V"}}
    probed = probe("own_calls", board, model=model)
    assert probed.commands_at(0.2)[0] == approx(1 / 4)
    assert probed.numbers == [10, 1024]


@pytest.mark.parametrize(("model", "is_measured"), [("teensy4", True), ("esp32", False)])
def test_only_a_teensy_gives_each_wait_of_pulse_in_the_whole_timeout(model, is_measured):
    width = probe("short_timeout", {"ball_ring": {"pins": [14]}}, model=model).numbers[0]
    assert (width > 0) == is_measured


@pytest.mark.parametrize(
    ("model", "mapped", "constrained"),
    [("teensy4", [7, 3, 15], 1), ("esp32", [6, 4, -1], 3), ("rp2040", [6, 4, -(2**31) + 9], 3)],
)
def test_map_and_constrain_are_each_cores_own(model, mapped, constrained):
    assert probe("arithmetic", model=model).numbers[:4] == [*mapped, constrained]


@pytest.mark.parametrize(
    ("model", "received", "refusal", "unopened_cell", "negative_duty"),
    [("teensy4", 136, 2, 255, 1), ("esp32", 128, 2, 0, 1), ("rp2040", 200, 4, 0, 0)],
)
def test_each_core_has_its_own_limits(model, received, refusal, unopened_cell, negative_duty):
    probed = probe("limits", {"imu": True, "motors": [{"pwm": 14, "dir": 15}]}, model=model)
    assert probed.numbers[:3] == [received, refusal, unopened_cell]
    assert probed.commands_at(0.2)[0] == negative_duty
    assert ("EEPROM.begin" in probed.warnings) == (unopened_cell == 0)


@pytest.mark.parametrize("model", ["teensy4", "rp2040"])
def test_an_arm_boards_output_starts_low_whatever_was_written_before(model):
    assert probe("early_write", model=model).numbers[0] == 0


def test_an_avrs_wire_carries_32_bytes():
    probed = probe("long_request", {"imu": True})
    assert probed.numbers == [32]
    assert "Wire carries 32 bytes" in probed.warnings


def test_an_avr_counts_in_fours_wraps_a_long_delay_and_writes_a_byte_of_eeprom_slowly():
    probed = probe("avr_timing")
    assert probed.numbers == approx([20_000 - 2**14, 20_500, 3300], abs=12)
    assert all(each % 4 == 0 for each in probed.numbers)
    assert re.search(r"mega.ino:\d+: delayMicroseconds got a value over 16383", probed.warnings)


def test_a_return_from_an_atomic_block_puts_the_interrupts_back():
    assert probe("atomic").numbers == [1, 0]


@pytest.mark.parametrize(("every", "overflows"), [("4 ms", True), ("20 ms", False)])
def test_a_sketch_that_falls_behind_its_serial_port_is_told(every, overflows):
    board = {"devices": [{"file": "bearing-text", "serial": 1, "every": every}]}
    warnings = probe("slow_reader", board, seconds=0.6).warnings
    assert ("Serial1 keeps overflowing" in warnings) == overflows


def test_sketches_in_a_match_each_have_their_own_board_and_clock():
    first, again = (
        kinebench.run("orbit-sketch", opponent="orbit-sketch", seconds=2, seed=3) for _ in "12"
    )
    assert first.summary == again.summary
    for robot in ("blue1", "yellow1"):
        assert np.ptp(first.trace[f"{robot}_x_m"]) > 0.1
        assert np.array_equal(first.trace[f"{robot}_m1"], again.trace[f"{robot}_m1"])


def test_long_computing_takes_time_and_is_not_an_endless_loop():
    probed = probe("long_sum", seconds=1)
    assert not probed.failure
    assert 10 < probed.numbers[0] < 500


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ("endless", "can end it. To stop on purpose"),
        ("recursion", "stack"),
        ("wild_pointer", "outside its memory"),
        ("null_pointer", "null pointer"),
        ("overrun", "past the end of an array"),
        ("leak", "out of memory"),
    ],
)
def test_a_crash_names_its_line(check, words):
    name, model = ("chips", "teensy4") if check == "wild_pointer" else ("mega", "mega")
    lines = (PROBES / name / f"{name}.ino").read_text("utf-8").splitlines()
    line = next(n for n, text in enumerate(lines, start=1) if text.endswith(f"fails: {check}"))
    failure = probe(check, model=model).failure
    assert words in failure
    assert f"{name}.ino:{line}: " in failure


def test_an_avr_goes_on_after_a_division_by_zero_with_every_bit_set():
    lines = (PROBES / "mega" / "mega.ino").read_text("utf-8").splitlines()
    probed = probe("division")
    assert probed.numbers == [-1, 1, 1000, 2**16 - 1, 2**32 - 1, -(2**31), -3, -1, 9]
    assert f"mega.ino:{lines.index('void division() {') + 2}: a whole number" in probed.warnings
    assert not probed.failure


def test_each_other_chip_divides_by_zero_in_its_own_way():
    assert probe("division", model="teensy4").numbers[:3] == [0, 0, 7]
    assert probe("division", model="rp2040").numbers[:3] == [2**31 - 1, -(2**31), 0]
    assert "restarts an ESP32" in probe("division", model="esp32").failure


def test_a_sketch_can_open_no_file(folder):
    (folder / "chips.ino").write_text("", "utf-8")
    assert probe("file", model="teensy4").numbers[:2] == [0, 0]
    assert not (folder / "written.txt").exists()


def test_an_endless_loop_keeps_the_run_so_far():
    assert 0.1 <= probe("endless", seconds=5).trace["time_s"][-1] < 0.2


def test_a_sketch_that_never_moves_is_told_what_it_waits_for():
    warnings = probe("stuck", {"motors": MOTORS}, seconds=2).warnings
    assert "drives pin 44, wired to nothing" in warnings
    assert "The motors never moved" in warnings
    assert all(each in warnings for each in ("address 0x29, where", "Serial3", "pin 38"))


def test_an_output_may_be_declared_unused():
    assert "drives" not in probe("stuck", {"motors": MOTORS, "unused": [44]}).warnings
