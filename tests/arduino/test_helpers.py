"""Helper boards: the links to them, their parts and constants, and what goes wrong on one."""

import re

import pytest
from pytest import approx

import kinebench
from tests.arduino.linking import SKETCH, board, line_of, play, with_helper
from tests.arduino.projects import EMPTY, write

PORT = {"serial": 1, "its_serial": 1}
MOTOR = {"pwm": 5, "dir": 22}


def sampled(value, sent_baud, baud):
    """The bytes that a receiver makes of one byte, found on a finely drawn waveform."""
    ticks, bits = 1000, [0, *(value >> i & 1 for i in range(8))]
    wave = [1] + [bit for bit in bits for _ in range(ticks)] + [1] * 200 * ticks
    period, at, found = ticks * sent_baud / baud, 1, []
    while at < 10 * ticks:
        if wave[at - 1] > wave[at]:
            levels = [wave[at + int((i + 0.5) * period)] for i in range(9)]
            found += [] if levels[0] else [sum(x << i for i, x in enumerate(levels[1:]))]
            at += int((0.5 if levels[0] else 9.5) * period)
        at += 1
    return found


@pytest.mark.parametrize(("model", "baud"), [("mega", 9600), ("mega", 250000), ("teensy4", 250000)])
def test_an_answer_comes_two_bytes_after_the_question(model, baud):
    numbers = play(with_helper(board("ping", baud, model), board("echo", baud), **PORT)).numbers
    assert numbers[::2] == [3, 6, 9]
    # Each byte is whole in the middle of its stop bit.
    assert numbers[1::2] == approx([2 * 9.5e6 / baud] * 3, abs=40)


@pytest.mark.parametrize(
    ("sent", "heard"), [(9600, 9600), (9600, 42000), (38400, 9000), (9600, 9900)]
)
def test_a_wrong_baud_rate_gives_what_the_receiver_samples(sent, heard):
    probed = play(
        with_helper(board("listen_late", heard, "teensy4"), board("send_four", sent), **PORT)
    )
    expected = [x for value in (0x55, 0x0F, 0x00, 0xC3) for x in sampled(value, sent, heard)]
    assert probed.numbers == expected
    warning = f"Serial1 listens at {heard} baud, 8N1, but aid sends at {sent} baud, 8N1."
    assert (warning in probed.warnings) == (expected != [0x55, 0x0F, 0x00, 0xC3])


def test_an_avr_misses_a_high_rate_by_too_much():
    main = board("listen_late", 921600, "teensy4")
    warnings = play(with_helper(main, board("send_four", 921600), **PORT)).warnings
    assert "aid sends at 921600 baud (in fact 1000000)" in warnings


def test_an_unread_buffer_keeps_its_oldest_bytes():
    probed = play(with_helper(board("listen_late", 38400), board("stream", 38400), **PORT), 0.3)
    assert probed.numbers == list(range(63))
    assert "Serial1 keeps overflowing" in probed.warnings


def test_an_avr_loses_bytes_while_its_interrupts_are_off():
    main = board("listen_without_interrupts", 9600)
    probed = play(with_helper(main, board("stream", 9600), **PORT))
    assert probed.numbers == [3]
    assert "loses bytes that come while interrupts are off" in probed.warnings


@pytest.mark.parametrize("is_main_master", [True, False])
def test_a_slave_answers_within_the_masters_call(is_main_master):
    boards = [board("master"), board("slave")][:: 1 if is_main_master else -1]
    probed = play(with_helper(*boards, address=8))
    for i, line in enumerate(probed.lines, start=1):
        *answer, spent = map(int, line.split())
        assert answer == [0, 3 * (i + 10), 255]
        assert spent == approx(10 * (11 + 2 * 9) + 300, abs=30)  # it holds the clock for 300 µs
    assert len(probed.lines) == 3


def test_a_slave_that_leaves_bytes_unread_gets_no_more():
    probed = play(with_helper(board("master"), board("slave", 1), address=8))
    assert probed.numbers[1::4] == [3, 3, 3]
    assert re.search("on the board aid: .*bytes of the last write are unread", probed.warnings)


def test_an_esp32_answers_one_request_late():
    probed = play(with_helper(board("master"), board("slave", 0, "esp32"), address=8))
    assert probed.numbers[1::4] == [255, 33, 36]
    assert "one request late" in probed.warnings


@pytest.mark.parametrize(("model", "statuses"), [("mega", []), ("teensy4", [4, 4, 4])])
def test_a_slave_with_its_interrupts_off_holds_the_bus(model, statuses):
    probed = play(with_helper(board("master", 0, model), board("slave", 2), address=8), 0.15)
    assert probed.numbers[::4] == statuses
    assert "aid holds up the I²C bus" in probed.warnings


def test_a_slave_at_another_address_is_told_so():
    probed = play(with_helper(board("master"), board("slave"), address=9))
    assert probed.numbers[::4] == [2, 2, 2]
    assert "slave at 0x08 on Wire, but no master is wired there" in probed.warnings


@pytest.mark.parametrize(("pause", "answers"), [(20, [42, 101, 102]), (0, [42, 1, 2])])
def test_a_slave_on_spi_needs_time_between_bytes(pause, answers):
    probed = play(with_helper(board("spi_master", pause, "teensy4"), board("spi_slave"), select=9))
    assert probed.numbers == answers
    assert (line_of("SPDR = SPDR") + "on the board aid: SPDR is written" in probed.warnings) == (
        not pause
    )


def test_pins_carry_levels_pulses_and_a_duty_both_ways():
    wires = {"pin": 2, "its_pin": 4, "pins": ["A0", 6], "its_pins": [5, 7]}
    probed = play(with_helper(board("count_pulses"), board("send_pulses", 600), **wires))
    assert probed.numbers == [0, 204, approx(604, abs=12), 5]


def test_helpers_own_motors_and_sensors_and_have_their_own_constants():
    """Only the second floor sensor is over a white line. The second helper hangs on the first."""
    own = board("drive_and_sense", motors=[MOTOR], floor={"pins": ["A0"]})
    far = with_helper(own, own, name="far", first_wheel=3, first_floor_sensor=2, **PORT)
    table = with_helper(own, far, first_wheel=2, serial=1, its_serial=2)
    floor = {"angles": ["0 deg", "90 deg"], "distance": "8 cm", "noise": 0}
    width = kinebench.load("infrared").field.width
    settings = {"robot.floor_sensors": floor, "robot.y": f"{width / 2 - 0.09} m"}
    probed = play(table, 0.05, settings, target="infrared", params={"far.GAIN": 6})
    assert probed.commands_at(0.04) == approx([0.2, 0.2, 0.4])
    seen = dict(re.findall(r"(?m)^(?:\[(\w+)\] )?>(\d+)", probed.printed))
    assert int(seen[""]) == int(seen["aid"]) < int(seen["far"]) / 2
    assert "3 of the robot's 4 motors" in probed.warnings


def test_a_helpers_constant_is_tuned_and_set_for_one_side_of_a_match(folder):
    table = with_helper(board("idle"), board("drive_and_sense", motors=[MOTOR]), **PORT)
    robot = kinebench.load(set={"controller": SKETCH, "board": table})
    study = {"seconds": 0.3, "trials": 12, "seeds": 3, "score": "highest path_m", "jobs": 1}
    kinebench.tune(robot, params={"aid.GAIN": "5..6"}, **study).save("tuned.toml")
    assert kinebench.load("tuned.toml").params == {"aid.GAIN": 6}
    game = kinebench.match(robot, robot, seconds=0.5, params={"blue.aid.GAIN": 6})
    assert [game.trace[f"{side}1_m1"].max() for side in ("blue", "yellow")] == approx([0.4, 0.2])


def test_a_helper_has_its_own_python_devices(folder):
    write(folder, {"chip.py": "def send(s, memory, api):\n    return 7\n"})
    chips = [{"file": "chip.py", "address": 1, "bus": 1}]
    table = with_helper(board("idle"), board("two_buses", 0, "rp2040", devices=chips), serial=1)
    assert play(table).numbers == [-1, 7]


def test_a_helpers_lines_come_whole_between_the_main_boards():
    printed = play(with_helper(board("print_slowly"), board("drive_and_sense"), **PORT)).printed
    assert printed.startswith("0123\n[aid] >0 \n")


@pytest.mark.parametrize(("aborts", "words"), [(1, "called abort"), (0, "never yields")])
def test_a_helper_that_crashes_or_hangs_is_named_and_the_run_is_kept(aborts, words):
    probed = play(with_helper(board("idle"), board("crash", aborts), **PORT), 0.5)
    assert re.search(rf"links.ino:\d+: on the board aid: at 0.\d+ s, .*{words}", probed.failure)
    assert probed.lines == ["so far"]
    assert probed.trace["time_s"][-1] >= 0.04


def test_a_stray_write_to_a_boards_mail_fails_the_run_and_reaches_nothing_else(folder):
    code = """
        #include <EEPROM.h>
        extern "C" long long* kb_mail_address();
        void setup() { kb_mail_address()[2] = EEPROM.read(0) ? 1000000 : -1; }  // the count
        void loop() {}
    """
    write(folder, {"stray/stray.ino": code})
    for byte in (0, 1):
        helper = {
            "file": "stray",
            "serial": 1,
            "board": {"model": "teensy4", "eeprom": {"0": byte}},
        }
        failure = play(board("idle", devices=[helper])).failure
        assert "on the board stray: at 0 s, the sketch wrote over the board's own" in failure


def test_a_helper_that_does_not_compile_is_named(folder):
    write(folder, {"ring/ring.ino": "void setup() {\n  oops();\n}\nvoid loop() {}\n"})
    with pytest.raises(kinebench.InputError, match=r"ring.ino:2: on the board ring: .*oops"):
        play(board("idle", devices=[{"file": "ring", "serial": 1, "board": {"model": "mega"}}]))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 5, "has no link"),
        ("pin = 3", 5, "not the link's other end"),
        ("pins = [3]", 5, "both ends of each wire"),
        ('serial = 1\nname = "a.b"', 5, "cannot stand before a constant"),
        ('serial = 1\n[[board.devices]]\nfile = "ring.ino"\nserial = 2', 8, "and so has"),
        ('serial = 1\nits_serial = 0\nboard.model = "teensy4"', 8, "Serial is USB"),
        ('select = 9\nboard.model = "esp32"', 7, "only for an AVR"),
        ("serial = 1\n[board.devices.board]\nmodle = 1", 9, "board.devices.1.board.model?"),
        ("serial = 1\n[[board.devices.board.motors]]\ndir = 3", 8, "devices.1.board.motors.1 has"),
        ("pin = 3\nits_pin = 4\nboard.ball_ring.pins = [4]", 8, "by board.devices.1.its_pin"),
        ("serial = 1\nboard.motors = [{pwm = 3}]\n[[board.motors]]\npwm = 3", 8, "first_wheel"),
        ("serial = 1\nfirst_wheel = 4\nboard.motors = [{pwm = 3}]", 8, "the robot has 3"),
        ('serial = 1\n[params]\n"ring.GAYN" = 1', 9, "Did you mean ring.GAIN?"),
        ('serial = 1\n[[board.devices]]\nfile = "bearing-text"\nselect = 2', 8, "only a sketch"),
    ],
)
def test_a_fault_in_a_helpers_table_is_refused_at_its_line(folder, text, line, words):
    head = (
        'controller = "main.ino"\n[board]\nmodel = "mega"\n\n[[board.devices]]\nfile = "ring.ino"\n'
    )
    sketches = {"main.ino": EMPTY, "ring.ino": "const int GAIN = 1;\n" + EMPTY}
    write(folder, {**sketches, "robot.toml": head + text})
    with pytest.raises(kinebench.InputError) as refused:
        kinebench.load("robot.toml")
    assert str(refused.value).startswith(f"robot.toml:{line}: ")
    assert words in str(refused.value)
