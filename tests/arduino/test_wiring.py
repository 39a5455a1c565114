import json
import re
import shutil
import struct
import tomllib
from pathlib import Path

import pytest

import kinebench
from tests.arduino.projects import EMPTY, write
from tests.support import command_here

SKETCHES = Path(__file__).parent / "wiring"
MEGA = ("--set", "board.model=mega")
BOARDS = ("", "floor.", "wheels.")
# It drives three wheels at the bearing that comes on Serial1. Serial2 tells of a white line.
MAIN = """
void setup() {
  Serial1.begin(57600);
  Serial2.begin(57600);
  for (int pin = 22; pin < 28; pin++) pinMode(pin, OUTPUT);
}
int ball = 255;
bool line;
void loop() {
  while (Serial1.available()) ball = Serial1.read();
  while (Serial2.available()) line = Serial2.read();
  for (int i = 0; i < 3; i++) {
    float power = ball == 255 || line ? 0 : sin(radians(2 * ball - 60 - 120 * i));
    digitalWrite(22 + i, power > 0);
    digitalWrite(25 + i, power <= 0);
    analogWrite(2 + i, 120 * abs(power));
  }
  delay(5);
}
"""
RING = """void setup() { Serial.begin(57600); }
void loop() {
  int nearest = 255, least = 1000;
  for (int i = 0; i < 6; i++) {
    int level = analogRead(A0 + i);
    if (level < least) least = level, nearest = 30 * i;
  }
  Serial.write(nearest);
  delay(10);
}
"""
QUIET = "void setup() { Serial.begin(57600); }\nvoid loop() { Serial.write(0); delay(10); }"
SCRIPT = """import sensor
from pyb import UART
sensor.reset()
port = UART(3, 57600)
while True: pass
sensor.snapshot()
"""


def drafted(*arguments):
    done = command_here("wiring", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    return found, tomllib.loads(found["draft"])


def numbers(angles):
    return [float(angle.removesuffix(" deg")) % 360 for angle in angles]


def test_a_robot_with_no_telling_names_is_wired_by_experiment(folder):
    shutil.copy(SKETCHES / "unnamed.ino", folder)
    found, draft = drafted("unnamed.ino", "--seconds", 4)
    board = draft["board"]
    assert (board["model"], board["imu"]["device"], board["buttons"][0]["pin"]) == (
        "mega",
        "bno055",
        12,
    )
    assert draft["robot"]["gyro"] == {"angle_noise": "0 deg"}
    # Its mirror image does the same on the stand, so only the user can tell them apart.
    [question] = [x for x in found["questions"] if x["key"] == "direction"]
    [clockwise] = [x for x in question["choices"] if x["key"] == "clockwise"]
    write(folder, {"robot.toml": found["draft"]})
    assert found["reached"] and not kinebench.run("robot.toml", seconds=2).summary.get("warnings")

    found, draft = drafted("unnamed.ino", *MEGA, "--answer", "direction=clockwise")
    board, robot = draft["board"], draft["robot"]
    motors = [(x["pwm"], x["dir"], x["reversed"]) for x in board["motors"]]
    assert motors == [(3, 24, False), (4, 23, True), (2, 22, False), (5, 25, False)]
    assert clockwise["settings"]["board.motors"] == board["motors"]
    assert numbers(robot["wheels"]["angles"]) == [45, 135, 225, 315]
    assert board["ball_ring"]["pins"] == [37, 31, 36, 32, 35, 34, 33, 30]
    assert board["ball_ring"]["clockwise"] and found["reached"]
    assert board["floor"] == {"pins": ["A0"], "select": [44, 43, 42], "active": "high"}
    assert numbers(robot["floor_sensors"]["angles"]) == [*range(0, 360, 45)]


@pytest.mark.parametrize("soft", [0, 1])
def test_a_ring_on_a_converter_is_found_behind_a_switch_and_two_line_sensors(soft):
    found, draft = drafted(SKETCHES / "converters.ino", *MEGA, "--param", f"SOFT={soft}")
    board = draft["board"]
    ring = {"pins": [49], "chip": "mcp3008", "active": "high", "signal": "analog"}
    assert board["ball_ring"] == ring | ({"soft_spi": [40, 41, 42]} if soft else {})
    motors = [(x["pwm"], x["dir"], x["inverted"]) for x in board["motors"]]
    assert motors == [(2, 22, True), (3, 23, True), (4, 24, True)]
    assert board["pins"] == {"30": "high", "31": "high", "32": "low"} and found["reached"]


def test_converters_that_are_read_seldom_are_found_and_six_are_two_rings(folder):
    code = """#include <Adafruit_MCP3008.h>
Adafruit_MCP3008 chips[6];
void setup() { for (int i = 0; i < 6; i++) chips[i].begin(40, 41, 42, 30 + i); }
void loop() {
  for (int i = 0; i < 6; i++) chips[i].readADC(0);
  for (int i = 0; i < 40; i++) chips[0].readADC(i % 8);
}"""
    write(folder, {"a/a.ino": code})
    found, _ = drafted("a/a.ino", *MEGA, "--seconds", 0.6)
    [question] = [x for x in found["questions"] if x["key"] == "ball_pins"]
    assert [x["key"] for x in question["choices"]] == ["30,31,32", "33,34,35", "none"]


def test_seekers_and_lidars_behind_a_switch_and_a_gyro_on_a_port_are_wired():
    answers = "--answer", "seekers=45,-45,-135,135", "--answer", "ranger2=back"
    found, draft = drafted(SKETCHES / "seekers.ino", *MEGA, "--seconds", 3, *answers)
    board = draft["board"]
    assert (board["i2c_switch"]["address"], board["ir_seeker"]["channels"]) == (0x70, [0, 1, 2, 3])
    assert [x["channel"] for x in board["rangers"]] == [6, 7]
    assert numbers(draft["robot"]["rangers"]["angles"]) == [0, 180]
    assert board["devices"] == [{"file": "gy25", "serial": 1}]
    motors = [(x["pwm"], x["dir"], x["reversed"]) for x in board["motors"]]
    assert motors == [(2, 22, False), (3, 23, False), (4, 24, False)]
    assert found["reached"] and not found["notes"]


@pytest.mark.parametrize("by_camera", [0, 1])
def test_a_robot_with_two_wheels_that_turns_to_the_ball_reaches_it(by_camera):
    found, draft = drafted(SKETCHES / "turner.ino", *MEGA, "--param", f"BY_CAMERA={by_camera}")
    motors = [(x["pwm"], x["in1"], x["in2"], x["reversed"]) for x in draft["board"]["motors"]]
    assert numbers(draft["robot"]["wheels"]["angles"])[:2] == [90, 270] and found["reached"]
    if by_camera:
        assert motors == [(2, 22, 23, True), (3, 24, 25, False)]
    else:
        assert draft["board"]["ball_ring"]["pins"][0] == "A1"


def test_qiks_a_timed_ring_a_slow_button_and_a_lone_line_sensor_are_wired(folder):
    answers = "--answer", "pin30=press_low", "--answer", "pinA3=line"
    found, draft = drafted(SKETCHES / "qik.ino", *MEGA, "--seconds", 2, *answers)
    board = draft["board"]
    assert [(x["qik"], x["channel"]) for x in board["motors"]] == [(10, 1), (11, 2), (10, 2)]
    assert board["ball_ring"]["pins"] == [*range(32, 42)] and found["reached"]
    assert (board["buttons"][0]["hold"], board["floor"]["pins"]) == ("2.5 s", ["A3"])
    write(folder, {"robot.toml": found["draft"]})
    assert not kinebench.run("robot.toml", seconds=1.8).summary.get("warnings")


def test_a_helper_is_found_behind_a_nearer_sketch_and_its_lack_is_named(folder):
    main = """#include <Wire.h>
#define STUCK 0
int got;
void setup() { Wire.begin(); got = Wire.requestFrom(9, 1);
while (STUCK && !got) {} }
void loop() { delay(9); }"""
    slave = "void tell() { Wire.write(1); }\nvoid setup() { Wire.begin(9); Wire.onRequest(tell); }"
    write(folder, {"r/main/main.ino": main, "r/main/eye/eye.ino": QUIET})
    told = command_here(
        "run", "entry", "--controller", "r/main/main.ino", *MEGA, "--param", "STUCK=1"
    ).stderr
    assert "end it. The sketch may be waiting for I²C address 0x09" in told
    write(folder, {"r/far/far.ino": f"#include <Wire.h>\n{slave}\nvoid loop() {{ delay(9); }}"})
    found, draft = drafted("r", *MEGA, "--seconds", 0.3, "--answer", "far.model=mega")
    assert [(x["name"], x["address"]) for x in draft["board"]["devices"]] == [("far", 9)]
    assert found["waiting_for"] == [] and "motors" not in {x["key"] for x in found["questions"]}


def test_lidars_of_one_class_and_a_pixy_with_the_teams_own_library_are_wired(folder):
    link = """class Link2UART { public: int next() {
for (int i = 0; i < 50 && !Serial2.available(); i++) delay(1);
return Serial2.read(); } };"""
    code = """#include <Wire.h>
#include "TPixy2.h"
struct Luna { int at; Luna(int address) : at(address) {} };
Luna left(0x10);
Luna rear(0x12);
void setup() {
  Wire.begin();
  Wire.requestFrom(left.at, 1), Wire.requestFrom(rear.at, 1);
  Serial.begin(9600), Serial2.begin(19200);
  Serial2.write("\\xae\\xc1\\x20\\x02\\x01\\xff");  // the blocks of signature 1
  for (int i = 0; i < 20; i++) Serial.println(Link2UART().next());
}
void loop() { delay(9); }"""
    write(folder, {"a/a.ino": code, "a/TPixy2.h": link})
    found, draft = drafted("a/a.ino", *MEGA, "--seconds", 0.3)
    assert [x["address"] for x in draft["board"]["rangers"]] == [0x10, 0x12]
    assert numbers(draft["robot"]["rangers"]["angles"]) == [90, 180]
    assert "ball_pins" not in {x["key"] for x in found["questions"]}
    write(folder, {"robot.toml": found["draft"]})
    told = command_here("run", "robot.toml", "--seconds", 0.3)
    answer = bytes(map(int, re.findall(r"(?m)^\d+(?=\s*$)", told.stdout + told.stderr)))
    sync, kind, length, checksum, signature, x = struct.unpack("<HBBHHH", answer[:10])
    assert (sync, kind, length, checksum, signature) == (0xC1AF, 0x21, 14, sum(answer[6:]), 1)
    assert x == pytest.approx(316 / 2, abs=10)  # the ball lies ahead


def test_esp_idfs_calls_set_a_pins_direction_and_pull_apart(folder):
    code = """#include "driver/gpio.h"
#include "esp_adc_cal.h"
void setup() {
  gpio_set_pull_mode(GPIO_NUM_4, GPIO_PULLUP_ONLY);
  gpio_set_direction(GPIO_NUM_4, GPIO_MODE_INPUT);
  gpio_config_t lamp = {1ULL << 5, GPIO_MODE_OUTPUT};
  gpio_config(&lamp);
  gpio_set_level(GPIO_NUM_5, 1);
  if (!gpio_get_level(GPIO_NUM_4) || !digitalRead(5)) abort();
  adc1_get_raw(ADC1_CHANNEL_6);
}
void loop() { delay(9); }"""
    write(folder, {"a.ino": code})
    found, _ = drafted("a.ino", "--seconds", 0.1, "--answer", "pin4=high")
    uses = {x["pin"]: x["uses"][0] for x in found["pins"]}
    assert (found["model"], uses[4], uses[5]) == ("esp32", "INPUT_PULLUP", "OUTPUT")
    assert uses[34] == "analogRead"


def test_pins_that_the_user_lists_are_taken_and_checked():
    sketch = SKETCHES / "turner.ino", *MEGA
    answers = "--answer", "motors=2+23+22, 3+25+24", "--answer", "ball_pins=a2,a1,a0"
    found, draft = drafted(*sketch, *answers)
    motors = [(x["pwm"], x["in1"], x["reversed"]) for x in draft["board"]["motors"]]
    assert motors == [(2, 23, False), (3, 25, True)] and found["reached"]
    for answer, words in [
        ("motors=2+22,3+9", "did not use pin 9"),
        ("motors=2+22,3+22", "pin 22 stands twice"),
        ("ball_pins=A0,A1,B2", "B2 is no pin"),
        ("ball_pins=eye:1,2,3", "no such board"),
        ("presses=A0,9", "did not use pin 9"),
        ("wheels=90", "an angle for each of the 2 wheels"),
    ]:
        done = command_here("wiring", *sketch, "--seconds", 0.1, "--answer", answer)
        assert done.returncode == 2 and words in done.stderr


def test_a_folders_helpers_are_put_on_their_ports_and_its_tests_left_out(folder):
    files = {"мой робот/one/one.ino": MAIN, "мой робот/a/a.ino": QUIET, "мой робот/b/b.ino": RING}
    write(folder, files := files | {"мой робот/tests/spin/spin.ino": MAIN})
    models = (f"--answer={x}model=mega" for x in ("", "a.", "b."))
    done = command_here("wiring", "мой робот", "--seconds", 3, *models)
    board = tomllib.loads(done.stdout)["board"]
    assert [(x["name"], x["serial"]) for x in board["devices"]] == [("b", 1), ("a", 2)]
    assert board["devices"][0]["board"]["ball_ring"]["pins"] == [f"A{i}" for i in range(6)]
    assert [(x["pwm"], x["in1"], x["in2"]) for x in board["motors"]] == [
        (2, 22, 25),
        (3, 23, 26),
        (4, 24, 27),
    ]
    assert "reached the ball from all 6 sides" in done.stdout and "spin.ino" in done.stdout
    assert {x: (folder / x).read_text("utf-8") for x in files} == files
    assert len([*(folder / "мой робот").rglob("*.*")]) == len(files)


def test_a_menu_twin_motor_boards_a_wire_and_a_failing_camera_leave_a_way_through(folder):
    shutil.copytree(SKETCHES / "team", folder / "team")
    script = SCRIPT.replace("57600", "19200").replace("while True: pass", "sensor.fly()")
    write(folder, {"team/eye.py": script})
    answers = ["main=robot", "presses=30,30,31", "pinA8=300", "carpet=500,100", "motor9=clockwise"]
    answers += ["wheels=40,140,220,320", "front=32", *(f"{x}model=mega" for x in BOARDS)]
    found, draft = drafted("team", "--seconds", 2, *(f"--answer={x}" for x in answers))
    board, robot = draft["board"], draft["robot"]
    first, second, floor = board["devices"]
    assert found["reached"] and [x["pin"] for x in board["buttons"]].count(30) == 2
    assert first["file"] == second["file"] and {first["serial"], second["serial"]} == {2, 3}
    assert sorted(numbers(robot["wheels"]["angles"])) == [40, 140, 220, 320]
    assert (floor["pins"], floor["its_pins"], board["ball_ring"]["pins"][0]) == ([40], [7], 32)
    assert floor["board"]["floor"]["active"] == "low"
    assert 1023 * (1 - robot["floor_sensors"]["carpet"]) == pytest.approx(500, abs=1)
    notes = " ".join(found["notes"])
    assert "without eye. team/eye.py:5" in notes and "does not need --answer motor9" in notes
    # The ring's direction is still open.
    assert "found by experiment" not in {x["evidence"] for x in found["boards"][0]["parts"]}


def test_what_the_user_says_of_a_bank_a_ring_and_an_address_is_taken(folder):
    answers = "pinsA6=apart", "pinA7=650", "spacing=10,70,130,190,250,310"
    options = *MEGA, "--seconds", 0.5, *(f"--answer={x}" for x in answers)
    _, draft = drafted(SKETCHES / "line-in-ring.ino", *options)
    board = draft["board"]
    assert numbers(board["ball_ring"]["angles"]) == [*range(10, 360, 60)]
    assert board["pins"] == {"A6": "0 V", "A7": "3.176 V", "A8": "0 V", "A9": "0 V"}
    code = "void setup() { Wire.begin(); Wire.requestFrom(0x33, 1), Wire.requestFrom(0x1E, 1); }"
    code += "\nvoid loop() { delay(EEPROM.read(3)); }"
    write(folder, {"a.ino": f"#include <EEPROM.h>\n#include <Wire.h>\n{code}"})
    answers = "--answer", "address0x33=seeker", "--answer", "eeprom=200,40"
    _, draft = drafted("a.ino", *MEGA, "--seconds", 0.2, *answers)
    assert draft["board"]["eeprom"]["0"][:4] == [200, 40, 200, 40]
    assert draft["board"]["ir_seeker"]["address"] == 0x33
    assert draft["board"]["compass"]["device"] == "hmc5883l"


@pytest.mark.parametrize(
    ("name", "helper", "words"),
    [
        ("b/b.ino", QUIET.replace("delay(10)", "abort()"), "b.ino:2: on the board b"),
        ("eye.py", SCRIPT, "eye.py:5: on the camera eye"),
    ],
    ids=["crash", "hang"],
)
def test_a_helper_that_fails_is_named_with_its_line(folder, name, helper, words):
    write(folder, {"robot/one/one.ino": MAIN, f"robot/{name}": helper})
    options = ("--seconds", 0.3, "--set", "call_limit=0.2 s", "--set", "board.model=mega")
    done = command_here("wiring", "robot", *options, "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["reached"]) == (1, False)
    assert words in found["error"] and "[[board.devices]]" in found["draft"]


@pytest.mark.parametrize(
    ("files", "options", "words"),
    [
        ({"robot/notes.txt": ""}, [], ["robot holds no sketch"]),
        ({"robot/Src/main.c": "int main() { HAL_Init(); }"}, [], ["main.c", "STM32Cube"]),
        ({"robot/a/a.ino": '#include "Arudino.h"\n' + MAIN}, [], ["missing. Did you mean Ardu"]),
        ({"robot/a/a.ino": MAIN, "robot/b/b.ino": MAIN}, [], ["a.ino:2", "b.ino:2", "--answer"]),
        ({"robot/a/a.ino": MAIN}, ["--answer", "main=zebra"], ["no such sketch", "a.ino:2"]),
        ({"robot/a/a.ino": MAIN}, ["--answer", "model=meag"], ["Did you mean mega?"]),
    ],
)
def test_a_folder_with_no_one_main_sketch_or_a_wrong_answer_is_refused(
    folder, files, options, words
):
    write(folder, files)
    done = command_here("wiring", "robot", *options)
    assert done.returncode == 2 and all(each in done.stderr for each in words)


def test_sketches_whose_motors_follow_nothing_are_drafted_from_their_use_of_the_pins(folder):
    def board(name, *options):
        found, draft = drafted(SKETCHES / f"{name}.ino", "--seconds", 0.5, *options)
        assert not found["reached"] and found["questions"]
        write(folder, {"robot.toml": found["draft"]})
        kinebench.load("robot.toml")
        return draft["board"]

    motors = board("eight-wheels", "--set", "board.model=teensy4")["motors"]
    assert [(x["in1"], x["in2"]) for x in motors] == [(2, 3), (4, 5), (6, 7), (8, 9)]
    assert board("esp32-as-mega")["model"] == "esp32"
    found = board("line-in-ring", *MEGA)
    assert found["ball_ring"]["pins"] == [f"A{i}" for i in range(6)]
    assert found["floor"]["pins"] == [f"A{i}" for i in range(6, 10)]
    found = board("mux-as-motors", *MEGA)
    assert "motors" not in found
    assert (found["floor"]["pins"], found["floor"]["select"]) == (["A0", "A1"], [*range(2, 10)])
    motors = [
        (x["pwm"], x["in1"], x["in2"])
        for x in board("named-pins", "--set", "board.model=teensy4")["motors"]
    ]
    assert motors == [(11, 7, 6), (12, 5, 4), (24, 3, 2), (25, 31, 30)]


def test_lidars_are_told_from_a_bno055_and_keep_their_bus(folder):
    code = """#include <VL53L0X.h>
const int gates[] = {4, 5};
VL53L0X eyes[2];
void setup() {
  Wire1.begin();
  for (int pin : gates) pinMode(pin, OUTPUT), digitalWrite(pin, LOW);
  for (int i = 0; i < 2; i++) {
    digitalWrite(gates[i], HIGH);
    delay(10);
    eyes[i].setBus(&Wire1);
    while (!eyes[i].init()) delay(10);
    eyes[i].setAddress(0x30 + i);
  }
}
void loop() { for (auto& eye : eyes) eye.readRangeSingleMillimeters(); }
"""
    write(folder, {"a.ino": code})
    found, draft = drafted("a.ino", "--set", "board.model=teensy4", "--seconds", 0.5)
    lidars = [{"device": "vl53l0x", "bus": 1, "xshut": pin} for pin in (4, 5)]
    assert draft["board"]["rangers"] == lidars and "imu" not in draft["board"]
    assert found["waiting_for"] == []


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
