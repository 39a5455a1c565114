// A hobby servo, or a motor controller that takes a servo's pulses.
#pragma once

#include <Arduino.h>

#define MIN_PULSE_WIDTH 544
#define MAX_PULSE_WIDTH 2400
#define DEFAULT_PULSE_WIDTH 1500

class Servo {
 public:
  uint8_t attach(int pin, int shortest = MIN_PULSE_WIDTH, int longest = MAX_PULSE_WIDTH) {
    pin_ = pin;
    shortest_ = shortest;
    longest_ = longest;
    pinMode(pin, OUTPUT);
    writeMicroseconds(width_);
    return 0;
  }
  void detach() {
    if (attached()) kb::servo_pulse(pin_, 0);
    pin_ = -1;
  }
  bool attached() const { return pin_ >= 0; }

  // A small number is an angle, and a large one a pulse's width.
  void write(int value) {
    if (value < MIN_PULSE_WIDTH) value = map(constrain(value, 0, 180), 0, 180, shortest_, longest_);
    writeMicroseconds(value);
  }
  void writeMicroseconds(int width) {
    width_ = constrain(width, shortest_, longest_);
    if (attached()) kb::servo_pulse(pin_, width_);
  }
  int read() const { return map(width_ + 1, shortest_, longest_, 0, 180); }
  int readMicroseconds() const { return width_; }
  void setPeriodHertz(int) {}

 private:
  int pin_ = -1, width_ = DEFAULT_PULSE_WIDTH;
  int shortest_ = MIN_PULSE_WIDTH, longest_ = MAX_PULSE_WIDTH;
};
