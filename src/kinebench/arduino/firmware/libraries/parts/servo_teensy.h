// Teensy's Servo counts in sixteenths of a microsecond, and starts from the middle at each attach.
#pragma once

#include "servo.h"

#define MIN_PULSE_WIDTH 544
#define MAX_PULSE_WIDTH 2400

class Servo : public kb::ServoPin {
 public:
  uint8_t attach(int pin, int shortest = MIN_PULSE_WIDTH, int longest = MAX_PULSE_WIDTH) {
    least_ = shortest * TICKS_PER_US;
    most_ = longest * TICKS_PER_US;
    take(pin, index_);
    set(DEFAULT_PULSE_WIDTH * TICKS_PER_US);
    return index_;
  }
  void detach() { leave(); }

  void write(int value) {
    if (value >= MIN_PULSE_WIDTH) return writeMicroseconds(value);
    set(map(kb::constrained(value, 0, 180), 0, 180, least_, most_));
  }
  void writeMicroseconds(int width) { set(kb::constrained(width * TICKS_PER_US, least_, most_)); }
  int read() const { return map(ticks_, least_, most_, 0, 180); }
  int readMicroseconds() const { return ticks_ / TICKS_PER_US; }

 private:
  static constexpr int TICKS_PER_US = 16;
  static inline uint8_t count_;

  void set(int ticks) {
    ticks_ = ticks;
    send(readMicroseconds());
  }

  uint8_t index_ = count_++;
  int ticks_ = 0, least_ = 0, most_ = 0;
};
