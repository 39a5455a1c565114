// Brett Beauregard's PID. Its derivative is of the input, so a new setpoint gives no kick, and its
// integral is kept within the output's limits.
#pragma once

#include <Arduino.h>

class PID {
 public:
  enum Mode { Manual, Automatic };
  enum Direction { Direct, Reverse };
  struct P_On {
    enum { Measurement, Error };
  };

  PID(double* input, double* output, double* setpoint, double p, double i, double d,
      int proportional_on, int direction)
      : input_(input), output_(output), setpoint_(setpoint), direction_(direction) {
    SetTunings(p, i, d, proportional_on);
    computed_at_ = millis() - period_;
  }
  PID(double* input, double* output, double* setpoint, double p, double i, double d, int direction)
      : PID(input, output, setpoint, p, i, d, P_On::Error, direction) {}

  bool Compute() {
    if (!is_automatic_) return false;
    unsigned long now = millis();
    if (now - computed_at_ < period_) return false;
    double seconds = period_ / 1000.0;
    double error = sign_ * (*setpoint_ - *input_);
    double change = sign_ * (*input_ - last_input_);
    bool is_on_error = proportional_on_ == P_On::Error;

    last_p_ = p_ * (is_on_error ? error : -change);
    last_d_ = -d_ / seconds * change;
    sum_ = limited(sum_ + i_ * seconds * error + (is_on_error ? 0 : last_p_));
    *output_ = limited((is_on_error ? last_p_ : 0) + sum_ + last_d_);
    last_input_ = *input_;
    computed_at_ = now;
    return true;
  }

  // Switching on starts from the present output, with no jump.
  void SetMode(int mode) {
    if (mode == Automatic && !is_automatic_) {
      sum_ = limited(*output_);
      last_input_ = *input_;
    }
    is_automatic_ = mode == Automatic;
  }
  void SetOutputLimits(double low, double high) {
    if (low >= high) return;
    low_ = low;
    high_ = high;
    if (!is_automatic_) return;
    *output_ = limited(*output_);
    sum_ = limited(sum_);
  }
  void SetTunings(double p, double i, double d) { SetTunings(p, i, d, proportional_on_); }
  void SetTunings(double p, double i, double d, int proportional_on) {
    if (p < 0 || i < 0 || d < 0) return;
    p_ = p;
    i_ = i;
    d_ = d;
    proportional_on_ = proportional_on;
    sign_ = direction_ == Reverse ? -1 : 1;
  }
  // As in the real library, in manual mode this takes effect only with the next SetTunings.
  void SetControllerDirection(int direction) {
    if (is_automatic_ && direction != direction_) sign_ = -sign_;
    direction_ = direction;
  }
  void SetSampleTime(int milliseconds) {
    if (milliseconds > 0) period_ = milliseconds;
  }

  double GetKp() const { return p_; }
  double GetKi() const { return i_; }
  double GetKd() const { return d_; }
  double GetLastP() const { return last_p_; }
  double GetLastI() const { return sum_; }
  double GetLastD() const { return last_d_; }
  Mode GetMode() const { return is_automatic_ ? Automatic : Manual; }
  Direction GetDirection() const { return direction_ == Reverse ? Reverse : Direct; }

 private:
  double limited(double value) const { return value > high_ ? high_ : value < low_ ? low_ : value; }

  double *input_, *output_, *setpoint_;
  double p_ = 0, i_ = 0, d_ = 0, low_ = 0, high_ = 255;
  double sum_ = 0, last_input_ = 0, last_p_ = 0, last_d_ = 0;
  int direction_, sign_ = 1, proportional_on_ = P_On::Error;
  bool is_automatic_ = false;
  unsigned long period_ = 100, computed_at_;
};

#define MANUAL PID::Manual
#define AUTOMATIC PID::Automatic
#define DIRECT PID::Direct
#define REVERSE PID::Reverse
#define P_ON_M PID::P_On::Measurement
#define P_ON_E PID::P_On::Error
