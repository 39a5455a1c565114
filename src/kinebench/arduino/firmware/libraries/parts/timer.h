// A hardware timer, as TimerOne and its relatives present it.
#pragma once

#include <IntervalTimer.h>

namespace kb {

class Timer {
 public:
  void initialize(unsigned long microseconds = 1000000) { setPeriod(microseconds); }
  void setPeriod(unsigned long microseconds) {
    period_ = microseconds;
    start();
  }
  void attachInterrupt(void (*handler)(), unsigned long microseconds = 0) {
    handler_ = handler;
    if (microseconds)
      setPeriod(microseconds);
    else if (is_running_)
      start();
  }
  void detachInterrupt() { attachInterrupt(nullptr); }

  void start() {
    stop();
    is_running_ = true;
    if (handler_) timer_.begin(handler_, period_);
  }
  void stop() {
    is_running_ = false;
    timer_.end();
  }
  void restart() { start(); }
  void resume() { start(); }

  // The duty is out of 1023. These are AVR libraries, whose analogWrite is out of 255.
  void setPwmDuty(uint8_t pin, unsigned duty) { analogWrite(pin, duty < 1024 ? duty / 4 : 255); }
  void pwm(uint8_t pin, unsigned duty, unsigned long microseconds = 0) {
    if (microseconds) setPeriod(microseconds);
    setPwmDuty(pin, duty);
  }
  void disablePwm(uint8_t pin) { analogWrite(pin, 0); }

 private:
  IntervalTimer timer_;
  void (*handler_)() = nullptr;
  unsigned long period_ = 1000000;
  bool is_running_ = false;
};

}  // namespace kb
