// The watchdog is accepted, and never bites.
#pragma once

enum {
  WDTO_15MS,
  WDTO_30MS,
  WDTO_60MS,
  WDTO_120MS,
  WDTO_250MS,
  WDTO_500MS,
  WDTO_1S,
  WDTO_2S,
  WDTO_4S,
  WDTO_8S
};
static inline void wdt_enable(int timeout) {}
static inline void wdt_disable(void) {}
static inline void wdt_reset(void) {}
