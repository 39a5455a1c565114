#pragma once

#include <Arduino.h>

static inline void _delay_us(double us) {
  delay(us / 1000);
  delayNanoseconds(1000 * fmod(us, 1000));
}
static inline void _delay_ms(double ms) { _delay_us(1000 * ms); }
