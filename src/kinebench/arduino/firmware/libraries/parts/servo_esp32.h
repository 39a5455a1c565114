// ESP32Servo makes its pulses with a channel of PWM, so their width is a whole number of its ticks.
#pragma once

#include "servo.h"

#define MIN_PULSE_WIDTH 500
#define MAX_PULSE_WIDTH 2500

// The library keeps its own list of channels, and never asks the core which are taken.
class ESP32PWM {
 public:
  static void allocateTimer(int timer) {
    if (timer >= 0 && timer < TIMERS) named_timers_ |= 1 << timer;
  }

 private:
  friend class Servo;
  static constexpr int TIMERS = 4, PLACES = 16;
  static inline uint8_t named_timers_;
  static inline uint16_t taken_places_;

  // Each timer has four places.
  static int take_place() {
    for (int place = 0; place < PLACES; place++) {
      bool is_allowed = IS_MCPWM || !named_timers_ || named_timers_ >> place / 4 & 1;
      if (is_allowed && !(taken_places_ >> place & 1)) return taken_places_ |= 1 << place, place;
    }
    kb::fail("ESP32Servo halts, as it has no channel left. Give it more with allocateTimer.");
    return 0;
  }
  static void leave_place(int place) { taken_places_ &= ~(1 << place); }

  static int channel_at(int place) {
    if (IS_MCPWM) return 100 + place / 6 * 10 + place % 6;
    return place / 4 * 2 + place % 2 + place % 4 / 2 * 8;
  }

#ifdef CONFIG_IDF_TARGET_ESP32S3
  static constexpr bool IS_MCPWM = true;  // the chip's other PWM, which ledc does not use
#else
  static constexpr bool IS_MCPWM = false;
#endif
};

class Servo : public kb::ServoPin {
 public:
  int attach(int pin, int shortest = 544, int longest = 2400) {
    if (!attached()) place_ = ESP32PWM::take_place(), bits_ = USUAL_BITS, ticks_ = FIRST_TICKS;
    least_ = max(shortest, MIN_PULSE_WIDTH);
    most_ = min(longest, MAX_PULSE_WIDTH);
    take(pin, ESP32PWM::channel_at(place_));
    return ESP32PWM::channel_at(place_);
  }
  void detach() {
    if (attached()) ESP32PWM::leave_place(place_);
    leave();
  }

  void write(int value) {
    if (value < MIN_PULSE_WIDTH) value = map(kb::constrained(value, 0, 180), 0, 180, least_, most_);
    writeMicroseconds(value);
  }
  void writeMicroseconds(int width) {
    if (!attached()) return kb::warn("ESP32Servo ignores a write before attach. Attach it first.");
    writeTicks(ticks_in(width));
    if (width == DEFAULT_PULSE_WIDTH && bits_ == USUAL_BITS && hertz_ == 50) {
      kb::warn(
          "ESP32Servo's pulses come in steps of 19.5 µs, so 1500 becomes 1484, and an ESC may "
          "creep. Call setTimerWidth(14) after attach.");
    }
  }
  void writeTicks(int ticks) {
    if (!attached()) return;
    ticks_ = kb::constrained(ticks, ticks_in(least_), ticks_in(most_));
    send(readMicroseconds());
  }
  void release() { send(0); }

  int read() const { return map(readMicroseconds(), least_, most_, 0, 180); }
  int readMicroseconds() const { return attached() ? ticks_ * SECOND_US / ticks_per_second() : 0; }
  int readTicks() const { return ticks_; }

  void setPeriodHertz(int hertz) { hertz_ = max(hertz, 1); }
  void setTimerWidth(int bits) { bits_ = kb::constrained(bits, USUAL_BITS, 20); }
  int readTimerWidth() const { return bits_; }

 private:
  static constexpr int USUAL_BITS = 10;
  static constexpr int FIRST_TICKS = 4825;  // read back until the first write, and never sent
  static constexpr int64_t SECOND_US = 1000000;

  int64_t ticks_per_second() const { return int64_t(hertz_) << bits_; }
  int ticks_in(int microseconds) const { return microseconds * ticks_per_second() / SECOND_US; }

  int place_ = 0, hertz_ = 50, bits_ = USUAL_BITS, ticks_ = FIRST_TICKS, least_ = 544, most_ = 2400;
};
