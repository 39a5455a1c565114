// Adafruit's driver for a BNO08x in its UART-RVC mode. It reads the robot's gyro, and needs no
// wiring.
#pragma once

#include "parts/pace.h"

struct BNO08x_RVC_Data {
  float yaw, pitch, roll;           // degrees; the yaw grows clockwise
  float x_accel, y_accel, z_accel;  // m/s²
};

class Adafruit_BNO08x_RVC {
 public:
  bool begin(Stream*) { return true; }

  // False between the chip's 100 reports a second.
  bool read(BNO08x_RVC_Data* data) {
    if (!reports_.take()) return false;
    kb::Motion now = kb::motion();
    kb::Triple felt = now.acceleration();
    *data = {roundf(-100 * now.yaw) / 100, 0, 0, felt.x, felt.y, felt.z};
    return true;
  }

 private:
  kb::Pace reports_{10000};
};
