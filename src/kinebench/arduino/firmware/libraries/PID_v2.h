// PID_v1's successor, which holds its own input, output and setpoint.
#pragma once

#include "PID_v1.h"

class PID_v2 : public PID {
 public:
  PID_v2(double p, double i, double d, int direction, int proportional_on = P_On::Error)
      : PID(&measured_, &result_, &wanted_, p, i, d, proportional_on, direction) {}

  void Start(double input, double output, double setpoint) {
    measured_ = input;
    result_ = output;
    wanted_ = setpoint;
    SetMode(Automatic);
  }
  double Run(double input) {
    measured_ = input;
    Compute();
    return result_;
  }
  void Setpoint(double setpoint) { wanted_ = setpoint; }
  double GetSetpoint() const { return wanted_; }

 private:
  double measured_ = 0, result_ = 0, wanted_ = 0;
};
