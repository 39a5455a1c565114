// The Arduino core, for a board that exists in simulated time only.
#pragma once

#include "avr/pgmspace.h"
#include "kb/binary.h"
#include "kb/calls.h"
#ifdef ARDUINO_ARCH_AVR
#include "kb/avr/io.h"
#endif

// An AVR's stdlib.h has these.
#ifndef __AVR__
#ifdef __cplusplus
extern "C" {
#endif
char* dtostrf(double value, int width, unsigned decimals, char* text);
char* itoa(int value, char* text, int base);
char* ltoa(long value, char* text, int base);
char* utoa(unsigned value, char* text, int base);
char* ultoa(unsigned long value, char* text, int base);
#ifdef __cplusplus
}
#endif
#endif

#define sei() interrupts()
#define cli() noInterrupts()

#ifdef __cplusplus

void setup();
void loop();

namespace kb {

// Our libraries call this, as a team's own may take the macro constrain away.
template <class T, class Low, class High>
constexpr auto constrained(T x, Low low, High high) {
  return x < low ? low : x > high ? high : x;
}

}  // namespace kb

inline unsigned long pulseInLong(uint8_t pin, uint8_t level, unsigned long timeout_us = 1000000) {
  return pulseIn(pin, level, timeout_us);
}

constexpr unsigned abs(unsigned x) { return x; }
constexpr unsigned long abs(unsigned long x) { return x; }
constexpr unsigned long long abs(unsigned long long x) { return x; }

constexpr uint16_t makeWord(uint16_t x) { return x; }
constexpr uint16_t makeWord(uint8_t high, uint8_t low) { return high << 8 | low; }
#define word(...) makeWord(__VA_ARGS__)

inline bool isAlpha(int c) { return isalpha(c); }
inline bool isAlphaNumeric(int c) { return isalnum(c); }
inline bool isAscii(int c) { return c >= 0 && c < 128; }
inline bool isControl(int c) { return iscntrl(c); }
inline bool isDigit(int c) { return isdigit(c); }
inline bool isGraph(int c) { return isgraph(c); }
inline bool isHexadecimalDigit(int c) { return isxdigit(c); }
inline bool isLowerCase(int c) { return islower(c); }
inline bool isPrintable(int c) { return isprint(c); }
inline bool isPunct(int c) { return ispunct(c); }
inline bool isSpace(int c) { return isspace(c); }
inline bool isUpperCase(int c) { return isupper(c); }
inline bool isWhitespace(int c) { return isblank(c); }
inline int toLowerCase(int c) { return tolower(c); }
inline int toUpperCase(int c) { return toupper(c); }

#include "HardwareSerial.h"
#include "kinebench.h"

namespace kb {
inline void warn(const String& text) { warn(text.c_str()); }
}  // namespace kb

#if defined(ARDUINO_ARCH_AVR)
#include "kb/avr.h"
#elif defined(TEENSYDUINO)
#include "kb/teensy.h"
#elif defined(ARDUINO_ARCH_ESP32)
#include "kb/esp32.h"
#elif defined(ARDUINO_ARCH_RP2040)
#include "kb/rp2040.h"
#elif defined(ARDUINO_ARCH_SAMD)
#include "kb/samd.h"
#elif defined(ARDUINO_ARCH_STM32)
#include "kb/stm32.h"
#endif

#endif

// On an AVR these are macros, which work out an argument twice.
#ifdef __AVR__
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define abs(x) ((x) > 0 ? (x) : -(x))
#define round(x) ((long)((x) >= 0 ? (x) + 0.5 : (x) - 0.5))
#elif defined(ARDUINO_ARCH_AVR)
#define round lround  // with arguments, it would break the C++ library's headers
#endif
