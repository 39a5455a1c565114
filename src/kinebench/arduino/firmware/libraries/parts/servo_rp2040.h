// The Pico's Servo rounds between angles and widths, and has a narrower range unless it is told.
#pragma once

#include "servo.h"

#define MIN_PULSE_WIDTH 200
#define MAX_PULSE_WIDTH 3000
#define DEFAULT_MIN_PULSE_WIDTH 1000
#define DEFAULT_MAX_PULSE_WIDTH 2000

class Servo : public kb::ServoPin {
 public:
  int attach(int pin, int shortest = DEFAULT_MIN_PULSE_WIDTH,
             int longest = DEFAULT_MAX_PULSE_WIDTH) {
    return attach(pin, shortest, longest, width_);
  }
  int attach(int pin, int shortest, int longest, int first_value) {
    most_ = kb::constrained(longest, 250, MAX_PULSE_WIDTH);
    least_ = kb::constrained(shortest, MIN_PULSE_WIDTH, most_);
    if (!attached()) take(pin, 0);
    write(first_value);
    return pin;
  }
  void detach() { leave(); }

  void write(int value) {
    bool is_angle = value < MIN_PULSE_WIDTH;
    writeMicroseconds(is_angle ? least_ + rounded(kb::constrained(value, 0, 180) * span(), 180)
                               : value);
  }
  void writeMicroseconds(int width) {
    width_ = kb::constrained(width, least_, most_);
    send(width_);
  }
  int read() const { return span() ? rounded((width_ - least_) * 180, span()) : 0; }
  int readMicroseconds() const { return width_; }

 private:
  static int rounded(int dividend, int divisor) { return (2 * dividend + divisor) / (2 * divisor); }
  int span() const { return most_ - least_; }

  int width_ = DEFAULT_PULSE_WIDTH;
  int least_ = DEFAULT_MIN_PULSE_WIDTH, most_ = DEFAULT_MAX_PULSE_WIDTH;
};
