// What Teensyduino adds to the core.
#pragma once

// Here round gives a long. The C++ library has a round of its own, so this takes no arguments, and
// comes before it.
#define round lround

#include "../IntervalTimer.h"
#include "../elapsedMillis.h"
#include "standard.h"

#define DMAMEM
#define EXTMEM __attribute__((section(".bss.extmem")))
#define FASTRUN
#define FLASHMEM
#define BUILTIN_SDCARD 254
#define F_CPU_ACTUAL F_CPU
#define F_BUS_ACTUAL (F_CPU / 4)
#define CORE_NUM_DIGITAL NUM_DIGITAL_PINS
#define CORE_NUM_TOTAL_PINS NUM_DIGITAL_PINS
#define CORE_NUM_ANALOG NUM_ANALOG_INPUTS
#define SERIAL_PORT_MONITOR Serial
#define SERIAL_PORT_HARDWARE Serial1
#define ARM_DWT_CYCCNT kb::cycle_count()
#define stricmp strcasecmp
#define extmem_malloc malloc
#define extmem_free free
#define __disable_irq() noInterrupts()
#define __enable_irq() interrupts()

using usb_serial_class = HardwareSerial;
using HardwareSerialIMXRT = HardwareSerial;

inline int digitalReadFast(uint8_t pin) { return digitalRead(pin); }
inline void digitalWriteFast(uint8_t pin, uint8_t level) { digitalWrite(pin, level); }
inline void digitalToggle(uint8_t pin) { digitalWrite(pin, !digitalRead(pin)); }
inline void digitalToggleFast(uint8_t pin) { digitalToggle(pin); }
inline void analogReadRes(int bits) { analogReadResolution(bits); }
inline void analogWriteRes(int bits) { analogWriteResolution(bits); }
inline void analogWriteFrequency(uint8_t pin, float hertz) { kb::set_pwm_frequency(pin, hertz); }
inline void analogReadAveraging(unsigned) {}
inline float tempmonGetTemp() { return 45; }
inline void _reboot_Teensyduino_() { kb::fail("the sketch restarts the board."); }

// A run starts from power-on, so there is no crash to report.
struct CrashReportClass : Printable {
  size_t printTo(Print& out) const override { return out.println("No crash to report."); }
  explicit operator bool() const { return false; }
  static void clear() {}
  static void breadcrumb(unsigned, unsigned) {}
};
inline CrashReportClass CrashReport;

// Only here are the arguments of these worked out once, as in constrain(Serial.read(), 0, 9).
#undef sq
#undef constrain
#define sq(x) kb::squared(x)
#define constrain(x, low, high) kb::constrained(x, low, high)

namespace kb {

template <class T>
constexpr auto squared(T x) {
  return x * x;
}

}  // namespace kb

// Here map keeps the fraction of a floating-point value.
template <class T, class A, class B, class C, class D,
          class = char[__is_floating_point(T) ? 1 : -1]>
T map(T x, A from_low, B from_high, C to_low, D to_high) {
  return (x - T(from_low)) * (T(to_high) - T(to_low)) / (T(from_high) - T(from_low)) + T(to_low);
}
