"""The guesses behind `kinebench wiring`, for a table of sketches and for any use of a board.

They are handed the use of each pin directly. Through the command, each case would cost a build.
"""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kinebench
from kinebench.arduino.compiler.source import read_sketch
from kinebench.arduino.runtime.usage import PinUse, PortUse, Usage
from kinebench.arduino.wiring.draft import PRESSES, WiringDraft
from kinebench.arduino.wiring.guesses import guess
from kinebench.arduino.wiring.names import PinName, pin_names
from kinebench.core.files.inputs import Files
from kinebench.soccer.spec.board.board import Board
from kinebench.soccer.spec.board.models import board_model
from tests.arduino.projects import EMPTY, write

MEGA = board_model("mega")
LEVEL, SPEED = PinUse.OUTPUT | PinUse.WRITTEN, PinUse.OUTPUT | PinUse.PWM


@pytest.mark.parametrize(
    ("code", "speeds", "levels", "motors"),
    [
        (
            "int PWMA = 2, PWMB = 3, BIN1 = 6, BIN2 = 7, AIN1 = 8, AIN2 = 9, STBY_PIN = 10;",
            [2, 3],
            [6, 7, 8, 9, 10],
            [
                {"pwm": 2, "in1": 8, "in2": 9, "enable": 10},
                {"pwm": 3, "in1": 6, "in2": 7, "enable": 10},
            ],
        ),
        (
            "int ENA = 2, IN1 = 6, IN2 = 7, ENC = 3, IN5 = 8, IN6 = 9; void f() { tone(ENC); }",
            [2, 3],
            [6, 7, 8, 9],
            [{"pwm": 2, "in1": 6, "in2": 7}, {"pwm": 3, "in1": 8, "in2": 9}],
        ),
        (
            "Motor right(2, 31); Motor left(3, 32); Motor rear = Motor(4, 30);",
            [2, 3, 4],
            [30, 31, 32],
            [{"pwm": 3, "dir": 32}, {"pwm": 4, "dir": 30}, {"pwm": 2, "dir": 31}],
        ),
        (
            "int motors[3][2] = {{7, 2}, {3, 6}, {4, 5}};",
            [2, 3, 4, 5, 6, 7],
            [],
            [{"in1": 7, "in2": 2}, {"in1": 3, "in2": 6}, {"in1": 4, "in2": 5}],
        ),
        ("", [3, 9], [4, 8, 40], [{"pwm": 3, "dir": 4}, {"pwm": 9, "dir": 8}]),
    ],
)
def test_motors_are_put_together_by_names_objects_and_nearness(
    folder, code, speeds, levels, motors
):
    calls = "pinMode(STBY_PIN, OUTPUT);"
    write(folder, {"a.ino": code + calls + EMPTY})
    names = pin_names(read_sketch(folder / "a.ino", Board(), Files()), MEGA.pin_names)
    usage = Usage(dict.fromkeys(speeds, SPEED) | dict.fromkeys(levels, LEVEL))
    assert guess(usage, names, MEGA).motors == motors


WORDS = "trig echo kicker dribbler led S0 S1 batt notch line ir pwm dir en enc button x"


@given(
    pins=st.dictionaries(
        st.integers(0, 69),
        st.tuples(
            st.integers(1, 4095).map(PinUse)
            | st.sampled_from([LEVEL, SPEED, PinUse.READ, PinUse.PULSE_IN]),
            st.sampled_from(WORDS.split()),
        ),
        max_size=70,
    ),
    addresses=st.sets(st.sampled_from([0x08, 0x1E, 0x28, 0x29, 0x3C, 0x68])),
    can_ids=st.sets(st.integers(0x13F, 0x16F)),
    press=st.sampled_from([None, *PRESSES]),
)
def test_any_use_of_the_board_gives_a_draft_that_loads(folder, pins, addresses, can_ids, press):
    names = {pin: PinName(word, pin) for pin, (_, word) in pins.items()}
    uses = {pin: use for pin, (use, _) in pins.items()}
    ports = {1: PortUse("Serial1", read=True)}
    usage = Usage(uses, ports, dict.fromkeys(addresses, False), dict.fromkeys(can_ids, False))
    write(
        folder,
        {
            "a.ino": EMPTY,
            "robot.toml": WiringDraft("a.ino", {}, MEGA, names, True, usage, press).text(),
        },
    )
    wired = {MEGA.number(wire.pin) for wire in kinebench.load("robot.toml").board.wires()}
    assert wired <= pins.keys()
