import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kinebench
from kinebench.arduino.compiler.source import read_sketch
from kinebench.arduino.runtime.usage import PinUse, PortUse, Usage, wiring_warnings
from kinebench.arduino.wiring.draft import PRESSES, WiringDraft
from kinebench.arduino.wiring.guesses import guess
from kinebench.arduino.wiring.names import PinName, pin_names
from kinebench.core.files.inputs import Files
from kinebench.soccer.spec.board.board import Board
from kinebench.soccer.spec.board.models import board_model
from tests.arduino.projects import EMPTY, write
from tests.support import command

MEGA = board_model("mega")
LEVEL, SPEED = PinUse.OUTPUT | PinUse.WRITTEN, PinUse.OUTPUT | PinUse.PWM

# It gets past its start only with a heading sensor, and then a press of the button.
STRIKER = """
#include <Wire.h>
#define COUNT 3
#define START_BUTTON 12
const int pwmPins[COUNT] = {3, 5, 6}, dirPins[COUNT] = {2, 4, 7};
const int receivers[] = {A3, A2, A1, A0};

void setup() {
  Serial.begin(9600);
  Serial.println("hello");
  do Wire.beginTransmission(0x28); while (Wire.endTransmission());
  delay(900);
  pinMode(START_BUTTON, INPUT_PULLUP);
  while (digitalRead(START_BUTTON)) delay(10);
  for (int i = 0; i < COUNT; i++) pinMode(dirPins[i], OUTPUT);
}

void loop() {
  for (int pin : receivers) digitalRead(pin);
  for (int i = 0; i < COUNT; i++) {
    digitalWrite(dirPins[i], i == 2);
    analogWrite(pwmPins[i], i == 1 ? 0 : 150);
  }
  delay(10);
}
"""


def test_the_draft_runs_as_it_is_and_drives_the_robot(folder):
    write(folder, {"мой робот/striker.ino": STRIKER})
    done = command("wiring", "мой робот", "--seconds", 5)
    assert (done.returncode, "hello" in done.stdout + done.stderr) == (0, False)
    assert "#   pin 12  START_BUTTON  INPUT_PULLUP, digitalRead\n" in done.stdout
    board = tomllib.loads(done.stdout)["board"]
    assert [(x["pwm"], x["dir"]) for x in board["motors"]] == [(3, 2), (5, 4), (6, 7)]
    assert board["ball_ring"]["pins"] == ["A3", "A2", "A1", "A0"]
    assert (board["model"], board["imu"]["device"]) == ("uno", "bno055")
    assert board["buttons"][0]["at"] == "1.5 s"  # the earliest press that it sees
    write(folder, {"robot.toml": done.stdout})
    assert kinebench.run("robot.toml", seconds=2.5).summary["final"]["x_m"] > -0.2


def test_a_crash_still_gives_what_was_used_on_the_named_board(folder):
    write(folder, {"a.ino": "void setup() {\nSerial3.begin(57600);\nabort(); }\nvoid loop() {}"})
    done = command("wiring", "a.ino", "--set", "board.model=teensy4", "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["model"], found["motors_moved"]) == (1, "teensy4", False)
    assert [(x["port"], x["baud"]) for x in found["serial"]] == [("Serial3", 57600)]
    assert found["error"].startswith("a.ino:3:")


def test_a_wired_pin_that_is_written_but_never_made_an_output_is_warned_of():
    motors = [{"pwm": 3, "dir": 2}, {"pwm": 5, "dir": 4}]
    board = kinebench.load(set={"board.motors": motors, "board.unused": [8]}).board
    usage = Usage(pins={2: PinUse.WRITTEN, 3: PinUse.PWM, 4: LEVEL, 8: PinUse.WRITTEN})
    [warning] = wiring_warnings(usage, board)
    assert "writes pin 2 without pinMode" in warning


def test_a_program_that_is_no_sketch_is_refused():
    done = command("wiring", "orbit")
    assert (done.returncode, "is not a sketch" in done.stderr) == (2, True)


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


def test_a_pin_is_named_by_what_a_helper_function_is_given_and_never_by_a_counter(folder):
    code = """const int SPEED = 2, LEFT = 2, AHEAD = 22;
void motor(int power, int gate, int side) { analogWrite(gate, power); digitalWrite(side, 1); }
void setup() { for (int p = 22; p < 24; p++) pinMode(p, OUTPUT); }
void loop() { motor(SPEED, LEFT, AHEAD); }
"""
    write(folder, {"a.ino": code})
    names = pin_names(read_sketch(folder / "a.ino", Board(), Files()), MEGA.pin_names)
    assert (names[2].text, names[22].text) == ("LEFT", "AHEAD")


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
