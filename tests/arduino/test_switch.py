"""Chips behind an I²C switch, and the catalogue's colour sensor."""

import pytest

import kinebench
from tests.arduino.monitor import run_showing

SKETCH = """#include <HTInfraredSeeker.h>
#include <Adafruit_LIS2MDL.h>
#include <Adafruit_LSM303_Accel.h>
int direction_on(int channel) {
  kb::Registers{&Wire, 0x70}.write(1 << channel, nullptr, 0);
  return InfraredSeeker::ReadAC().Direction;
}
void setup() {
  Serial.begin(2000000);
  Wire.begin();
  delay(50);
  SHOW("left", direction_on(2)), SHOW("right", direction_on(5)), SHOW("empty", direction_on(0));
  kb::Registers colour{&Wire, 0x29};
  SHOW("id", colour.read(0x92)), SHOW("clear", colour.read(0x94));
  colour.write(0x8F, 1);
  SHOW("fourfold", colour.read(0x94));
  sensors_event_t event;
  Adafruit_LIS2MDL(1).getEvent(&event), SHOW("north", event.magnetic.x);
  Adafruit_LSM303_Accel_Unified(2).getEvent(&event), SHOW("up", event.acceleration.z);
}
void loop() { delay(9); }"""
BOARD = """
[robot.floor_sensors]
carpet = 0.2
line = 0.2
noise = 0
[board]
model = "mega"
ir_seeker = {channels = [2, 5], angles = ["60 deg", "-90 deg"]}
devices = [{file = "tcs34725", address = 0x29}]
"""


def test_each_channel_has_its_own_seeker_and_other_chips_answer_on_all(folder):
    _, shown = run_showing(folder, SKETCH, BOARD + "i2c_switch = {}", 0.2)
    # The ball lies ahead, and a direction is 30° further to the right than the one before.
    assert (shown["left"], shown["right"], shown["empty"]) == (5 + 2, 5 - 3, 0)
    assert (shown["id"], shown["fourfold"]) == (0x44, 4 * shown["clear"]) and shown["clear"]
    assert (shown["north"], shown["up"]) == pytest.approx((20, 9.81), abs=0.5)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("", r"Add \[board\.i2c_switch\]"),
        ("i2c_switch = {address = 0x29}", "address 0x29 is used"),
    ],
)
def test_a_channel_needs_a_switch_at_a_free_address(folder, more, words):
    with pytest.raises(kinebench.InputError, match=words):
        run_showing(folder, SKETCH, BOARD + more, 0.2)
