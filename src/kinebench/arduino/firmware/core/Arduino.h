// The Arduino core, for a board that exists in simulated time only.
#pragma once

// The boards' own C libraries leave these names free, and sketches use them for variables.
#define y0 libc_y0
#define y1 libc_y1
#define yn libc_yn
#define j0 libc_j0
#define j1 libc_j1
#define jn libc_jn
#define index libc_index
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#undef y0
#undef y1
#undef yn
#undef j0
#undef j1
#undef jn
#undef index

#include "avr/pgmspace.h"
#include "kb/binary.h"

typedef uint8_t byte;
typedef bool boolean;
typedef uint16_t word;
typedef unsigned int uint;
typedef uint8_t BitOrder;

#define LOW 0
#define HIGH 1
#define INPUT 0
#define OUTPUT 1
#define INPUT_PULLUP 2
#define INPUT_PULLDOWN 3
#define OUTPUT_OPENDRAIN 4
#define OUTPUT_OPEN_DRAIN 4
#define INPUT_DISABLE 5
#ifdef ARDUINO_ARCH_AVR
#define CHANGE 1
#else
#define CHANGE 4
#endif
#define FALLING 2
#define RISING 3
#define LSBFIRST 0
#define MSBFIRST 1
#define DEFAULT 1
#define EXTERNAL 0
#define INTERNAL 3
#define INTERNAL1V1 2
#define INTERNAL2V56 3
#define NOT_AN_INTERRUPT -1

#define PI 3.1415926535897932384626433832795
#define HALF_PI (PI / 2)
#define TWO_PI (PI * 2)
#define DEG_TO_RAD (PI / 180)
#define RAD_TO_DEG (180 / PI)
#define EULER 2.718281828459045235360287471352

#define radians(angle) ((angle) * DEG_TO_RAD)
#define degrees(angle) ((angle) * RAD_TO_DEG)
#if !defined(TEENSYDUINO) || !defined(__cplusplus)
#define sq(x) ((x) * (x))
#define constrain(x, low, high) ((x) < (low) ? (low) : ((x) > (high) ? (high) : (x)))
#endif
#define lowByte(x) ((uint8_t)((x) & 0xff))
#define highByte(x) ((uint8_t)((x) >> 8))
#define bit(n) (1UL << (n))
#define _BV(n) (1 << (n))
#define bitRead(x, n) (((x) >> (n)) & 1)
#define bitSet(x, n) ((x) |= bit(n))
#define bitClear(x, n) ((x) &= ~bit(n))
#define bitToggle(x, n) ((x) ^= bit(n))
#define bitWrite(x, n, on) ((on) ? bitSet(x, n) : bitClear(x, n))
#define clockCyclesPerMicrosecond() (F_CPU / 1000000L)
#define clockCyclesToMicroseconds(n) ((n) / clockCyclesPerMicrosecond())
#define microsecondsToClockCycles(us) ((us) * clockCyclesPerMicrosecond())
#define _NOP() delayNanoseconds(1000000000 / F_CPU)

#ifdef __cplusplus
extern "C" {
#endif
void pinMode(uint8_t pin, uint8_t mode);
void digitalWrite(uint8_t pin, uint8_t level);
int digitalRead(uint8_t pin);
int analogRead(uint8_t pin);
void analogWrite(uint8_t pin, int duty);
void analogReadResolution(int bits);
uint32_t analogWriteResolution(int bits);
unsigned long millis(void);
unsigned long micros(void);
void delay(unsigned long ms);
void delayMicroseconds(unsigned int us);
void delayNanoseconds(unsigned int ns);
void yield(void);
void interrupts(void);
void noInterrupts(void);
void attachInterrupt(int number, void (*handler)(void), int mode);
void detachInterrupt(int number);
int digitalPinToInterrupt(int pin);
void shiftOut(uint8_t data, uint8_t clock, uint8_t order, uint8_t value);
uint8_t shiftIn(uint8_t data, uint8_t clock, uint8_t order);
char* dtostrf(double value, int width, unsigned decimals, char* text);
char* itoa(int value, char* text, int base);
char* ltoa(long value, char* text, int base);
char* utoa(unsigned value, char* text, int base);
char* ultoa(unsigned long value, char* text, int base);
#ifdef __cplusplus
}
#endif

#define sei() interrupts()
#define cli() noInterrupts()

#ifdef __cplusplus

void setup();
void loop();

constexpr uint8_t KB_PIN_NAMES;

unsigned long pulseIn(uint8_t pin, uint8_t level, unsigned long timeout_us = 1000000);
inline unsigned long pulseInLong(uint8_t pin, uint8_t level, unsigned long timeout_us = 1000000) {
  return pulseIn(pin, level, timeout_us);
}
void tone(uint8_t pin, unsigned frequency, unsigned long ms = 0);
inline void noTone(uint8_t) {}
inline void analogReference(uint8_t) {}

long random(long end);
long random(long first, long end);
void randomSeed(unsigned long seed);
long map(long x, long from_low, long from_high, long to_low, long to_high);

// Unlike the standard library's, these take two different types.
template <class A, class B>
constexpr auto min(const A& a, const B& b) {
  return b < a ? +b : +a;
}
template <class A, class B>
constexpr auto max(const A& a, const B& b) {
  return a < b ? +b : +a;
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

#if defined(ARDUINO_ARCH_AVR)
#include "kb/avr.h"
#elif defined(TEENSYDUINO)
#include "kb/teensy.h"
#elif defined(ARDUINO_ARCH_ESP32)
#include "kb/esp32.h"
#elif defined(ARDUINO_ARCH_RP2040)
#include "kb/rp2040.h"
#endif

#endif
