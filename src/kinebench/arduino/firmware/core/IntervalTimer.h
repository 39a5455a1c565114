#pragma once

#include "Arduino.h"

class IntervalTimer {
 public:
  ~IntervalTimer() { end(); }
  bool begin(void (*handler)(), double period_us) {
    return kb::start_timer(this, handler_ = handler, period_us);
  }
  void update(double period_us) { begin(handler_, period_us); }
  void end() { kb::stop_timer(this); }
  void priority(uint8_t) {}

 private:
  void (*handler_)() = nullptr;
};
