"""Pins, timers and interrupts do as on the real chips, and say why where that surprises."""

import tomllib

import pytest
from pytest import approx

import kinebench
from tests.arduino.probing import PROBES, probe
from tests.arduino.projects import write
from tests.support import command_here

AVRS = pytest.mark.parametrize("model", ["uno", "mega"])
CHIPS = ["teensy4", "esp32", "rp2040"]


def avr(check, model="mega", board=None, seconds=0.3):
    return probe(check, board, seconds=seconds, model=model, name="timers")


def at(folder, mark):
    """How a message starts that names the line with this comment."""
    lines = (PROBES / folder / f"{folder}.ino").read_text("utf-8").splitlines()
    [line] = (n for n, text in enumerate(lines, start=1) if text.endswith(mark))
    return f"{folder}.ino:{line}: "


def centred(*pins):
    """Motors whose command is 2 × duty − 1."""
    return {"motors": [{"pwm": pin} for pin in pins]}


@AVRS
def test_timers_interrupt_at_the_datasheets_rates(model):
    cycles = [8 * 2000, 65536, 3200, 64 * 256, 64 * 510]
    expected = [approx(0.1 * 16e6 / each, abs=1) for each in cycles]
    assert avr("rates", model, seconds=0.6).numbers == expected


def test_a_count_above_a_new_top_runs_on_and_overflows():
    assert avr("counts").numbers == approx([6000, 26_000, 0, 1, 0], rel=0.002)


def test_the_clock_stands_still_in_a_handler_and_delay_ends_early():
    probed = avr("still_clock")
    assert probed.numbers == [0, approx(2, abs=1)]
    assert f"{at('timers', 'warns: still')}millis and micros get no further" in probed.warnings
    assert f"{at('timers', 'warns: short delay')}delay ends within" in probed.warnings


def test_the_clock_follows_timer_0s_prescaler():
    probed = avr("fast_clock")
    assert probed.numbers == approx([640_000 / 64, 640], rel=0.005)
    assert "64 times their rate" in probed.warnings


def test_millis_skips_a_value_as_its_ticks_last_1024_microseconds():
    assert avr("skipped_millis").numbers == [42, 85]


@pytest.mark.parametrize(("model", "pins"), [("uno", (9, 10)), ("mega", (11, 12))])
def test_pwm_and_ports_set_by_registers_drive_the_pins(model, pins):
    probed = avr("register_pwm", model, centred(*pins, 7))
    assert probed.commands_at(0.2) == approx([2 * 0.5 - 1, 2 * 0.75 - 1, 1], abs=1e-6)
    assert "analogWrite" not in probed.warnings


@AVRS
def test_edges_interrupt_and_those_that_come_while_interrupts_are_off_count_once(model):
    assert avr("edges", model).numbers == [6, 3, 4]


def test_the_capture_unit_times_rising_edges_and_its_register_takes_no_value():
    probed = avr("capture", "uno")
    assert probed.numbers == [approx(1000 + 2 * 4, abs=8)]  # with two calls of digitalWrite
    assert f"{at('timers', 'warns: ICR')}ICR1 takes a value only" in probed.warnings


@AVRS
def test_the_adc_converts_once_or_freely_and_follows_its_reference(model):
    numbers = avr("converter", model, {"pins": {"A1": "1 V"}}).numbers
    assert numbers == [256 // 5, approx(52_000 / 104, abs=1), 1024 // 5, 1024 // 1.1]


def test_the_watchdog_interrupts_once_and_then_ends_the_run():
    probed = avr("watchdog")
    assert probed.numbers == [approx(150 + 64, abs=2)]
    assert at("timers", "fails: watchdog") in probed.failure
    assert "not called for 64 ms" in probed.failure


def test_a_handler_that_is_missing_or_doubled_ends_the_run():
    assert "Add ISR(TIMER2_COMPB_vect)" in avr("no_handler").failure
    failure = avr("both_handlers").failure
    assert at("timers", "fails: both_handlers") in failure
    assert "ISR(INT4_vect)" in failure


@pytest.mark.parametrize(
    ("model", "pins", "is_taken"),
    [("uno", (9, 3), True), ("mega", (46, 9), True), ("generic", (9, 3), False)],
)
def test_servo_takes_the_pwm_of_one_timer_on_a_named_board(model, pins, is_taken):
    motors = [*centred(*pins)["motors"], {"servo": 7}]
    probed = avr("servo_timer", model, {"motors": motors})
    command = 2 * 191 / 255 - 1
    assert probed.commands_at(0.2) == approx([-1 if is_taken else command, command, 0.5])
    warning = f"{at('timers', 'warns: servo')}analogWrite gives no PWM on pin {pins[0]}, as Servo"
    assert (warning in probed.warnings) == is_taken


def test_tone_takes_timer_2_while_it_plays():
    probed = avr("tone_timer", "uno", centred(3))
    command = 2 * 191 / 255 - 1
    assert [probed.commands_at(x)[0] for x in (0.03, 0.1, 0.25)] == approx([command, -1, command])
    assert f"{at('timers', 'warns: tone')}tone takes timer 2" in probed.warnings


def test_reading_an_avrs_pin_ends_its_pwm():
    probed = avr("read_pwm", "uno", centred(3))
    assert probed.commands_at(0.2)[0] == -1
    assert f"{at('timers', 'warns: read')}digitalRead ends the PWM" in probed.warnings


@pytest.mark.parametrize(("model", "level"), [("uno", 0), ("generic", 1)])
def test_only_the_generic_board_has_every_pin(model, level):
    probed = avr("absent", model)
    assert probed.numbers == [level]
    assert probed.warnings.count("has no pin") == 1 - level
    assert (at("timers", "warns: absent") in probed.warnings) == (not level)


@pytest.mark.parametrize(("model", "duty"), [("teensy4", 0.25), ("esp32", 0.25), ("rp2040", 0)])
def test_pin_mode_takes_a_pin_back_from_pwm_and_only_a_picos_digital_write_does(model, duty):
    probed = probe("write_after_pwm", {"motors": [{"pwm": 5, "dir": 4}]}, model=model)
    assert [probed.commands_at(time)[0] for time in (0.05, 0.2)] == [duty, 1]
    warning = f"{at('chips', 'warns: write')}digitalWrite has no effect"
    assert (warning in probed.warnings) == bool(duty)


@pytest.mark.parametrize(("model", "level"), [("teensy4", 1), ("esp32", 0), ("rp2040", 0)])
def test_the_adc_keeps_a_pin_until_pin_mode_but_on_a_teensy(model, level):
    probed = probe("read_after_adc", {"pins": {"A0": "high"}}, model=model)
    assert probed.numbers[:3] == [level, 1, 0]
    assert ("after analogRead" in probed.warnings) == (not level)


@pytest.mark.parametrize("model", CHIPS)
def test_a_part_on_the_pin_of_a_bus_in_use_ends_the_run(model):
    failure = probe("bus_pins", {"buttons": [{"pin": "SCL"}]}, model=model).failure
    assert at("chips", "fails: bus_pins") in failure
    assert "Wire needs pin" in failure
    assert "board.buttons.1.pin" in failure


def test_an_esp32s_channels_inputs_and_single_alarm():
    board = {"motors": [{"servo": 5}, {"pwm": 25, "dir": 4}], "pins": {"27": "high"}}
    probed = probe("own_traps", board, model="esp32")
    assert probed.commands_at(0.2)[:2] == approx([0.5, 0], abs=1e-3)
    assert probed.numbers[:4] == [0, 4095, 0, 1]
    for mark in ("taken back", "too fast", "input only", "Wi-Fi"):
        assert at("chips", f"warns: {mark}") in probed.warnings


def test_a_teensys_frequency_plain_pins_four_timers_round_and_clock():
    probed = probe("own_traps", {"motors": [{"servo": 5}, {"pwm": 34, "dir": 4}]}, model="teensy4")
    assert probed.commands_at(0.2)[:2] == approx([(4000 * 112 / 256 - 1500) / 500, 0])
    assert probed.numbers[:4] == [4, 100 % 45, 1, 4]
    assert f"{at('chips', 'warns: no PWM')}This board has no PWM on pin 34" in probed.warnings


def test_an_avrs_servo_overflows_a_narrow_range_and_says_so():
    probed = avr("servo_limits", "uno", {"motors": [{"servo": 7}]})
    assert probed.numbers == [93, 1892, 76, 988]
    assert probed.commands_at(0.2)[0] == -1
    [warning] = (x for x in probed.warnings.splitlines() if "overflows" in x)
    assert at("timers", "warns: limits") in warning
    assert "76 to 1900 µs, and write(90) gives 988" in warning
    assert warning.endswith("writeMicroseconds.")


@pytest.mark.parametrize(
    ("model", "widths", "hexadecimal"),
    [
        ("teensy4", [0, 1108, 1500, 90], "ff FF -FF -FF"),
        ("esp32", [0, 1093, 1484, 86], "ff ff -ff -ff"),
        ("rp2040", [13, 1109, 1500, 90], "ff ff ffffff01 ffffff01"),
    ],
)
def test_each_maker_has_its_own_servo_and_digits(model, widths, hexadecimal):
    probed = probe("servo_widths", {"motors": [{"servo": 13}]}, seconds=0.05, model=model)
    assert probed.numbers == widths
    assert probed.commands_at(0.04)[0] == approx((widths[2] - 1500) / 500, abs=1e-5)
    assert probe("hex_numbers", seconds=0.05, model=model).lines == [hexadecimal]


def test_an_esp32s_slowest_pwm_full_duty_and_servos_channels():
    probed = probe("own_limits", seconds=0.05, model="esp32")
    assert probed.numbers == [0, 4, 256, 6]
    for mark, channel in (("servo second", 0), ("servo first", 6)):
        assert f"{at('chips', mark)}ESP32Servo takes channel {channel}" in probed.warnings
    assert f"{at('chips', 'channel of tone')}tone takes PWM channel 0" in probed.warnings


def test_a_teensys_timer_refuses_or_wraps_a_period_out_of_range_and_ends_with_its_variable():
    probed = probe("own_limits", seconds=0.15, model="teensy4")
    assert probed.numbers[:4] == [0, 0, 1, 0]
    assert f"{at('chips', 'no period')}An IntervalTimer's period of 0" in probed.warnings
    assert f"{at('chips', 'fifth timer')}Servo and tone each take one" in probed.warnings
    assert f"{at('chips', 'local timer')}An IntervalTimer stops here" in probed.warnings


def test_a_picos_frequency_has_a_floor_and_may_change_the_range_once_pwm_runs():
    warnings = probe("own_limits", seconds=0.05, model="rp2040").warnings
    assert f"{at('chips', 'slow PWM')}analogWriteFreq goes no lower than 100 Hz" in warnings
    assert f"{at('chips', 'late frequency')}After the first analogWrite" in warnings


def test_a_picos_sine_takes_its_share_of_an_avrs_cycles():
    cycles = [0.4 * 1755, 0.9 * 1755]  # of a float and of a double
    expected = [1000 * each / 133 for each in cycles]
    assert probe("slow_sums", seconds=0.05, model="rp2040").numbers[:2] == approx(
        expected, rel=0.05
    )


def test_a_picos_wiring_is_checked_before_any_pin_is_driven():
    motors = [{"pwm": 2, "dir": 3}, {"pwm": 18, "dir": 3}, {"pwm": 6, "dir": 24}]
    warnings = probe("hex_numbers", {"motors": motors}, seconds=0.05, model="rp2040").warnings
    assert "board.motors.3.dir is pin 24, which is not on the header" in warnings
    assert "board.motors.1.pwm and board.motors.2.pwm are pins 2 and 18" in warnings
    assert "board.motors.1.dir and board.motors.2.dir are both pin 3" in warnings


def test_a_picos_shared_channels_and_nested_masks():
    probed = probe("own_traps", {"motors": [{"servo": 5}]}, model="rp2040")
    assert probed.commands_at(0.2)[0] == approx((4000 * 112 / 255 - 1500) / 500, rel=1e-5)
    assert probed.numbers[:2] == [25, 0]
    assert f"{at('chips', 'warns: one channel')}Pins 21 and 5 share" in probed.warnings


@pytest.mark.parametrize(
    ("model", "wiring", "words"),
    [
        ("uno", "[[board.motors]]\npwm = 22", 'no such pin.*"generic" or "mega"'),
        ("esp32", "[[board.buttons]]\npin = 7", 'no such pin.*"esp32s3"'),
        ("teensy40", "[[board.buttons]]\npin = 41", 'no such pin.*"teensy4"'),
        ("esp32", "[[board.motors]]\npwm = 34", "only an input"),
        ("nano", '[[board.motors]]\npwm = "A6"', "only an input"),
        ("uno", '[[board.devices]]\nserial = 1\nfile = "bearing-text"', "no Serial1"),
    ],
)
def test_wiring_that_the_named_board_lacks_is_refused_at_its_line(folder, model, wiring, words):
    path = folder / "robot.toml"
    path.write_text(f'extends = "entry"\n[board]\nmodel = "{model}"\n{wiring}', "utf-8")
    with pytest.raises(kinebench.InputError, match=words) as caught:
        kinebench.run(path, seconds=0.004)
    assert caught.value.line == 5


def test_a_draft_wires_nothing_to_a_bus_or_to_a_pin_that_the_board_lacks(folder):
    sketch = """#include <Wire.h>
        void setup() { Wire.begin(); }
        void loop() {
          for (int pin = A0; pin <= A5; pin++) analogRead(pin);
          analogWrite(3, 99);
          analogWrite(30, 99);
        }"""
    write(folder, {"a.ino": sketch})
    draft = command_here("wiring", "a.ino", "--set", "board.model=uno", "--seconds", 0.1).stdout
    board = tomllib.loads(draft)["board"]
    assert board["ball_ring"]["pins"] == ["A0", "A1", "A2", "A3"]
    assert [motor["pwm"] for motor in board["motors"]] == [3]
    write(folder, {"robot.toml": draft})
    assert kinebench.run("robot.toml", seconds=0.1).summary["simulated_s"] == 0.1
