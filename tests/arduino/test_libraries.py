"""The stand-ins for sensors, motors, timers and displays."""

from pathlib import Path

import pytest

import kinebench
from kinebench.core.errors import InputError
from tests.arduino.monitor import run_showing

LIBRARIES = Path(kinebench.__file__).parent / "arduino" / "firmware" / "libraries"
HEADERS = sorted(path.name for path in LIBRARIES.glob("*.h"))
# These define a class that another header has too, such as MPU6050 or TwoWire.
RIVALS = ("Adafruit_LSM303_Accel.h", "MPU6050_light.h", "MPU6050_tockn.h", "i2c_t3.h")
FOR_AN_ESP32 = ("esp_now.h",)

STANDING = """
[ball]
x = "5 cm"
y = "12 cm"

[robot.ball_sensor]
noise = 0
dropout = 0

[robot.camera]
field_of_view = "60 deg"
noise = 0

[robot.rangers]
angles = ["90 deg"]
noise = 0

[robot.floor_sensors]
angles = ["0 deg"]
noise = 0

[board]
model = "mega"
ir_seeker = {}
camera = {ball = 4, goal = 2}
rangers = [{trigger = 30, echo = 31}]
floor = {chip = "mcp3008", pins = [32], soft_spi = [40, 41, 42]}
buttons = [{pin = 33, at = "1.1 s", hold = "5 ms"}, {pin = 33, at = "1.2 s", hold = "100 ms"}]
"""

SENSING = """
void seek() {
  InfraredSeeker::Initialize();
  SHOW("is_seeker", InfraredSeeker::Test());
  SHOW("direction", InfraredSeeker::ReadAC().Direction);
  SHOW("strength", InfraredSeeker::ReadAC().Strength);

  Pixy2SPI_SS pixy;
  SHOW("pixy", pixy.init());
  SHOW("blocks", pixy.ccc.getBlocks());
  pixy.ccc.getBlocks();
  long start = millis();
  for (int i = 0; i < 6; i++) pixy.ccc.getBlocks(true, CCC_SIG4);
  SHOW("six_frames", millis() - start);
  SHOW("balls", pixy.ccc.numBlocks);
  SHOW("ball_x", pixy.ccc.blocks[0].m_x);
  SHOW("age", pixy.ccc.blocks[0].m_age);
  SHOW("busy", pixy.ccc.getBlocks(false));
  Pixy first;
  SHOW("first_blocks", first.getBlocks());
  SHOW("first_again", first.getBlocks());

  NewPing sonar(30, 31, 200);
  SHOW("echo", sonar.ping_median(3));
  delay(60);
  SHOW("out_of_reach", sonar.ping_cm(30));
  CD74HC4067(34, 35, 36, 255).channel(5);
  SHOW("selected", digitalRead(34) + 2 * digitalRead(35) + 4 * digitalRead(36));
  Adafruit_MCP3008 converter;
  converter.begin(32);
  SHOW("carpet", converter.readADC(0));
  converter.begin(40, 41, 42, 32);
  SHOW("clocked_by_hand", converter.readADC(0));
}

void control() {
  double input = 1, output = 10, setpoint = 3;
  PID pid(&input, &output, &setpoint, 2, 5, 0.1, DIRECT);
  SHOW("manual", pid.Compute());
  pid.SetMode(AUTOMATIC);
  pid.Compute();
  SHOW("first", output);
  SHOW("early", pid.Compute());
  delay(100);
  input = 2;
  pid.Compute();
  SHOW("second", output);
  PID_v2 reverse(2, 5, 0, PID::Reverse, P_ON_M);
  reverse.Start(1, 10, 3);
  SHOW("reverse", reverse.Run(2));

  imu::Quaternion turn;
  turn.fromAxisAngle(imu::Vector<3>(1, 1, 1) / sqrt(3), TWO_PI / 3);
  SHOW("turned", turn.rotateVector(imu::Vector<3>(1, 2, 3)).dot({100, 10, 1}));
  SHOW("trace", (turn.toMatrix() * turn.toMatrix().transpose()).trace());
}

volatile int fast, slow;
void count() {
  Timer1.initialize(1000);
  Timer1.attachInterrupt([] { fast++; });
  MsTimer2::set(20, [] { slow++; });
  delay(50);
  MsTimer2::start();
  delay(50);
  delayMicroseconds(500);
  Timer1.stop();
  MsTimer2::stop();
  delay(50);
  SHOW("fast", fast);
  SHOW("slow", slow);
}

void decorate() {
  Adafruit_SSD1306 oled(128, 32, &Wire, -1);
  SHOW("oled", oled.begin(SSD1306_SWITCHCAPVCC, 0x3C));
  oled.drawCircle(oled.width() / 2, 0, 3.5, WHITE);
  oled.println(F("hidden=1"));
  oled.setFont(nullptr);
  oled.display();
  U8G2_SH1106_128X64_NONAME_F_HW_I2C other(U8G2_R0, U8X8_PIN_NONE);
  other.setFont(u8g2_font_ncenB08_tr);
  LiquidCrystal_I2C(0x27, 16, 2).print("hidden=1");
  Adafruit_NeoPixel strip(8, 6, NEO_GRB + NEO_KHZ800);
  strip.begin();
  strip.setPixelColor(0, strip.Color(1, 2, 3));
  strip.show();
  SHOW("colour", strip.getPixelColor(0));
  Adafruit_SSD1306 second(255, 255);
  SHOW("too_large", second.begin());
}

Bounce2::Button button;
void setup() {
  Serial.begin(2000000);
  delay(50);
  seek();
  control();
  count();
  decorate();
  button.attach(33, INPUT_PULLUP);
  button.setPressedState(LOW);
  button.interval(25);
}
void loop() {
  static int presses;
  button.update();
  if (button.pressed()) SHOW("presses", ++presses), SHOW("pressed_at", millis());
  if (button.released()) SHOW("held", button.previousDuration());
}
"""


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """One sketch includes every header, so that no two may clash."""
    names = [name for name in HEADERS if name not in RIVALS + FOR_AN_ESP32]
    includes = "".join(f"#include <{name}>\n" for name in names)
    return run_showing(tmp_path_factory.mktemp("standing"), includes + SENSING, STANDING, 1.4)[1]


def assert_shown(shown, tolerance=0, **expected):
    assert {name: shown[name] for name in expected} == pytest.approx(expected, abs=tolerance)


def test_the_manual_lists_every_header():
    manual = (Path(__file__).parents[2] / "docs/reference/libraries.md").read_text(encoding="utf-8")
    names = [*HEADERS, *(path.name for path in (LIBRARIES.parent / "fallbacks").glob("*.h"))]
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_the_seeker_puts_a_ball_at_13_degrees_left_in_its_middle_sector(shown):
    assert_shown(shown, is_seeker=1, direction=5)
    assert shown["strength"] > 0


def test_a_pixy_gives_each_frame_once_with_the_wanted_signatures(shown):
    assert_shown(shown, pixy=0, blocks=2, balls=1, age=8, busy=-2, first_blocks=2, first_again=0)
    assert_shown(shown, 2, six_frames=100)
    assert 0 < shown["ball_x"] < 158


def test_a_ping_takes_the_sounds_way_to_the_wall_and_back(shown):
    gap = 1.22 / 2 - 0.1
    assert shown["echo"] == pytest.approx(2e6 * gap / 343, rel=0.01)
    assert shown["out_of_reach"] == 0


def test_the_converter_reads_the_carpet(shown):
    assert_shown(shown, 2, carpet=0.25 * 1023, clocked_by_hand=0.25 * 1023)
    assert_shown(shown, selected=5)


def test_pid_starts_from_the_present_output_and_differentiates_the_input(shown):
    # The sum starts at 10 and gains Ki e T in each period T of 0.1 s.
    first, second = 2 * 2 + (10 + 1), 2 * 1 + (10 + 1 + 0.5) - 0.1 * 1 / 0.1
    assert_shown(shown, manual=0, early=0, first=first, second=second, reverse=10 - 0.5 + 2)


def test_a_third_of_a_turn_about_the_diagonal_permutes_the_axes(shown):
    assert_shown(shown, turned=312, trace=3)


def test_timers_run_only_between_start_and_stop(shown):
    assert_shown(shown, fast=100, slow=2)


def test_displays_show_nothing_and_need_room_for_their_frames(shown):
    assert_shown(shown, oled=1, too_large=0, colour=0x010203)
    assert "hidden" not in shown


def test_a_button_ignores_a_glitch_and_reports_a_press_late(shown):
    assert shown["presses"] == 1
    assert_shown(shown, 1, pressed_at=1225, held=100)


DRIVEN = """
[robot.motor]
preset = "mf4015"
top_speed = "1000 deg/s"

[robot.encoders]
counts_per_turn = 1000

[board]
model = "mega"
motors = [{can_id = 1, encoder = [2, 3]}, {can_id = 2, encoder = [30, 31]}, {servo = 9}]
devices = [{file = "qik.py", rx = 10}]
"""

QIK = """
def receive(data, s, memory, api):
    memory["heard"] = memory.get("heard", b"") + data
    if memory["heard"].endswith(b"\\x82"):
        print(f"heard={int.from_bytes(memory['heard'][-6:], 'big')}")
        return b"\\x07"
"""

DRIVING = """
#include <Encoder.h>
#include <PololuQik.h>
#include <Servo.h>
#include <mcp_can.h>
MCP_CAN first(53);
Servo third;
Encoder encoder(3, 2), polled(30, 31);
PololuQik2s12v10 qik(10, 11, 12);
void setup() {
  Serial.begin(2000000);
  qik.init();
  qik.setSpeeds(200, -5);
  int errors = qik.getErrors();
  SHOW("errors", errors);

  uint8_t length, bytes[8] = {0xA2, 0, 0, 0, 0x10, 0x27};  // 100 °/s
  unsigned long id;
  first.begin(CAN_1000KBPS);
  first.sendMsgBuf(0x141, 0, 8, bytes);
  while (first.readMsgBuf(&id, &length, bytes) != CAN_OK) {}
  SHOW("first_reply", id);

  int32_t speed = -20000;
  memcpy(bytes + 4, &speed, 4);
  bytes[0] = 0xA2;
  first.sendMsgBuf(0x142, 8, bytes);

  third.attach(9, 1000, 2000);
  third.write(135);
  SHOW("angle", third.read());
  delay(300);
  encoder.write(5);
  delay(500);
  SHOW("counts", encoder.readAndReset());
  SHOW("reset", encoder.read());
  SHOW("polled", polled.read());
}
void loop() {}
"""


def test_motor_libraries_reach_their_motors_and_hear_their_answers(folder):
    (folder / "qik.py").write_text(QIK, encoding="utf-8")
    result, shown = run_showing(folder, DRIVING, DRIVEN, seconds=1)
    final = result.summary["final"]
    assert [final["m1"], final["m2"], final["m3"]] == pytest.approx([0.1, -0.2, 0.5])
    assert_shown(shown, first_reply=0x141, angle=135, reset=0, errors=7)
    assert shown["heard"] == 0xAA_89_48_8E_05_82
    assert shown["counts"] == pytest.approx(5 + 1000 * final["wheel1_rpm"] / 60 * 0.5, rel=0.05)
    assert abs(shown["polled"]) <= 2
    assert "sketch.ino:38: Encoder miscounts" in "".join(result.summary["warnings"])


def test_the_real_libraries_buffers_count_toward_an_unos_ram(folder):
    sketch = """
#include <Adafruit_BNO08x.h>
#include <U8g2lib.h>
Adafruit_BNO08x imu;
U8G2_SSD1306_128X64_NONAME_F_HW_I2C display(U8G2_R0);
void setup() { imu.begin_I2C(), display.begin(); }
void loop() {}
"""
    with pytest.raises(InputError, match=r"Adafruit_BNO08x \(2450\), U8g2 \(1024\)"):
        run_showing(folder, sketch, '[board]\nmodel = "uno"', seconds=0.1)
