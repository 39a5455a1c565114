// The whole-number PID that comes with Pixy2. Its gains are in 1024ths, and that of the integral
// in 16384ths.
#pragma once

#include <TPixy2.h>

#define PID_MAX_INTEGRAL 2000
#define ZUMO_BASE_DEADBAND 20

class PIDLoop {
 public:
  PIDLoop(int32_t p, int32_t i, int32_t d, bool is_servo)
      : p_(p), i_(i), d_(d), is_servo_(is_servo) {
    reset();
  }

  void reset() {
    m_command = is_servo_ ? PIXY_RCS_CENTER_POS : 0;
    sum_ = 0;
    has_error_ = false;
  }

  // A servo's position gains the result. A motor's speed is the result, past the motor's dead band.
  void update(int32_t error) {
    if (has_error_) {
      sum_ = kb::constrained(sum_ + error, -PID_MAX_INTEGRAL, PID_MAX_INTEGRAL);
      int32_t result = (p_ * error + (i_ * sum_ >> 4) + d_ * (error - last_error_)) >> 10;
      m_command = is_servo_
                      ? kb::constrained(m_command + result, PIXY_RCS_MIN_POS, PIXY_RCS_MAX_POS)
                      : result + ZUMO_BASE_DEADBAND * ((result > 0) - (result < 0));
    }
    last_error_ = error;
    has_error_ = true;
  }

  int32_t m_command;

 private:
  int32_t p_, i_, d_, sum_, last_error_ = 0;
  bool is_servo_, has_error_;
};
