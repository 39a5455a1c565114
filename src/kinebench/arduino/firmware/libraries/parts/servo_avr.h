// Arduino's Servo keeps each limit as its distance from the usual one, in steps of 4 µs.
#pragma once

#include "servo.h"

#define MIN_PULSE_WIDTH 544
#define MAX_PULSE_WIDTH 2400

class Servo : public kb::ServoPin {
 public:
  uint8_t attach(int pin, int shortest = MIN_PULSE_WIDTH, int longest = MAX_PULSE_WIDTH) {
    int low = (MIN_PULSE_WIDTH - shortest) / 4, high = (MAX_PULSE_WIDTH - longest) / 4;
    low_ = Steps(low);
    high_ = Steps(high);
    if (low_ != low || high_ != high) warn_of_overflow();
    take(pin, index_);
    send(width_);
    return index_;
  }
  void detach() { leave(); }

  void write(int value) {
    if (value < MIN_PULSE_WIDTH)
      value = map(kb::constrained(value, 0, 180), 0, 180, least(), most());
    writeMicroseconds(value);
  }
  void writeMicroseconds(int width) {
    width_ = kb::constrained(width, least(), most());
    send(width_);
  }
  int read() const { return map(width_ + 1, least(), most(), 0, 180); }
  int readMicroseconds() const { return width_; }

  // ESP32Servo's, for a board that is not named.
  void setPeriodHertz(int) {}
  void setTimerWidth(int) {}

 private:
#if (defined(__AVR__) || !defined(ARDUINO_ARCH_AVR)) && !defined(KB_ESP32_SERVO)
  using Steps = int8_t;
#else
  using Steps = int16_t;  // the board is not named, and cannot be an Uno
#endif
  // Each write takes this off for the handler's delay. The first width lacks that correction.
  static constexpr int TRIM = 2;
  static inline uint8_t count_;

  int least() const { return MIN_PULSE_WIDTH - 4 * low_; }
  int most() const { return MAX_PULSE_WIDTH - 4 * high_; }

  void warn_of_overflow() const {
    char text[256];
    snprintf(
        text, sizeof text,
        "This board's Servo keeps each limit in one byte, which overflows here: the range becomes "
        "%d to %d µs, and write(90) gives %d. Keep the minimum within 36 to 1056 and the "
        "maximum within 1892 to 2912, or use attach(pin) and writeMicroseconds.",
        least(), most(), (least() + most()) / 2);
    kb::warn(text);
  }

  uint8_t index_ = count_++;
  Steps low_ = 0, high_ = 0;
  int16_t width_ = DEFAULT_PULSE_WIDTH + TRIM;
};
