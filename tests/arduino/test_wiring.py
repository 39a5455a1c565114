import json
import re
import tomllib

import kinebench
from tests.arduino.projects import EMPTY, write
from tests.support import command, command_here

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
    done = command_here("wiring", "a.ino", "--set", "board.model=teensy4", "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["model"], found["motors_moved"]) == (1, "teensy4", False)
    assert [(x["port"], x["baud"]) for x in found["serial"]] == [("Serial3", 57600)]
    assert found["error"].startswith("a.ino:3:")


def test_a_wired_pin_that_is_written_but_never_made_an_output_is_warned_of(folder):
    writes = "int pins[] = {2, 4, 8}; for (int x : pins) digitalWrite(x, HIGH); analogWrite(3, 9);"
    write(folder, {"a.ino": EMPTY.replace("{}", f"{{ pinMode(4, OUTPUT); {writes} }}", 1)})
    board = {"motors": [{"pwm": 3, "dir": 2}, {"pwm": 5, "dir": 4}, {"pwm": 6}], "unused": [8]}
    result = kinebench.run(controller="a.ino", seconds=0.1, set={"board": board})
    [warning] = result.summary["warnings"]
    assert "writes pin 2 without pinMode" in warning


def test_a_program_that_is_no_sketch_is_refused():
    done = command_here("wiring", "orbit")
    assert (done.returncode, "is not a sketch" in done.stderr) == (2, True)


def test_a_pin_is_named_by_what_a_helper_function_is_given_and_never_by_a_counter(folder):
    code = """const int SPEED = 2, LEFT = 2, AHEAD = 22;
void motor(int power, int gate, int side) { analogWrite(gate, power); digitalWrite(side, 1); }
void setup() { for (int p = 22; p < 24; p++) pinMode(p, OUTPUT); }
void loop() { motor(SPEED, LEFT, AHEAD); }
"""
    write(folder, {"a.ino": code})
    draft = command_here("wiring", "a.ino", "--set", "board.model=mega", "--seconds", 0.1).stdout
    names = dict(re.findall(r"#   pin (\d+) +(\w+)", draft))
    assert (names["2"], names["22"]) == ("LEFT", "AHEAD")
