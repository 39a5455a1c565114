// The ESP32's name for Servo.
#pragma once

#include "Servo.h"

struct ESP32PWM {
  static void allocateTimer(int) {}
};
