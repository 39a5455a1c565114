// A character display on I²C. Nothing is shown, and nothing is sent on the bus.
#pragma once

#include <Wire.h>

#include "LiquidCrystal.h"

enum t_backlighPol { POSITIVE, NEGATIVE };

class LiquidCrystal_I2C : public LiquidCrystal {
 public:
  using LiquidCrystal::LiquidCrystal;

  static inline kb::Ignored init, backlight, noBacklight, setBacklight, setBacklightPin, printstr;
};
