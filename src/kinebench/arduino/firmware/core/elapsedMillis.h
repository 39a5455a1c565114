// Variables that count up by themselves.
#pragma once

#include "Arduino.h"

namespace kb {

template <unsigned long (*clock)()>
class Elapsed {
 public:
  Elapsed(unsigned long value = 0) : start_(clock() - value) {}
  operator unsigned long() const { return clock() - start_; }
  Elapsed& operator+=(unsigned long span) { return start_ -= span, *this; }
  Elapsed& operator-=(unsigned long span) { return start_ += span, *this; }

 private:
  unsigned long start_;
};

}  // namespace kb

using elapsedMillis = kb::Elapsed<millis>;
using elapsedMicros = kb::Elapsed<micros>;
