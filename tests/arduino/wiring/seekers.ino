// Four IR seekers and two lidars behind an I²C switch, a GY-25 on Serial1, and a chip on SPI that
// has no select pin.
#include <HTInfraredSeeker.h>
#include <SPI.h>
#include <VL53L0X.h>
extern "C" {
#include "utility/twi.h"
}

const int FACINGS[] = {45, -45, -135, 135};
VL53L0X lidar;

void choose(int channel) {
  Wire.beginTransmission(0x70);
  Wire.write(1 << channel);
  Wire.endTransmission();
}

void setup() {
  Wire.begin();
  SPI.begin();
  Serial1.begin(115200);
  for (int pin = 22; pin < 25; pin++) pinMode(pin, OUTPUT);
  for (int i = 0; i < 4; i++) {
    choose(i);
    while (twi_writeTo(0x08, nullptr, 0, 1, 1)) delay(100);
  }
  choose(6), lidar.init();
  choose(7), lidar.init();
}

float yaw() {
  Serial1.write(0xA5);
  Serial1.write(0x51);
  delay(5);
  static int hundredths;
  for (byte frame[7]; Serial1.available() >= 8;) {
    if (Serial1.read() != 0xAA) continue;
    Serial1.readBytes(frame, 7);
    hundredths = frame[0] << 8 | frame[1];
  }
  return hundredths / 100.0;
}

void loop() {
  int course = 0, nearest = 9;
  for (int i = 0; i < 4; i++) {
    choose(i);
    int direction = InfraredSeeker::ReadAC().Direction;
    if (direction && abs(direction - 5) < nearest) {
      nearest = abs(direction - 5);
      course = FACINGS[i] - 30 * (direction - 5);
    }
  }
  float turn = -2 * yaw(), speed = nearest < 9 ? 120 : 0;
  for (int i = 0; i < 3; i++) {
    float power = speed * sin(radians(course - 60 - 120 * i)) + turn;
    analogWrite(2 + i, min(abs(power), 255));
    digitalWrite(22 + i, power > 0);
    SPI.transfer(i);
  }
}
