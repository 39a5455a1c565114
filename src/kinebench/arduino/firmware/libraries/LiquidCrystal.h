// A character display. Nothing is shown, and no pin is driven.
#pragma once

#include "parts/display.h"

class LiquidCrystal : public kb::Display {
 public:
  template <class... Wiring>
  LiquidCrystal(const Wiring&...) {}

  static inline kb::Ignored begin, clear, home, display, noDisplay, cursor, noCursor, blink,
      noBlink, scrollDisplayLeft, scrollDisplayRight, leftToRight, rightToLeft, autoscroll,
      noAutoscroll, createChar, command;
};
