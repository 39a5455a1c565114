// Which board this is. Its figures come from its file in the catalogue.
#pragma once

#include <stdint.h>

namespace kb {

// The makers' cores differ in small ways, and each is followed.
enum class Family { avr, teensy, esp32, rp2040, samd, stm32 };

#if defined(ARDUINO_ARCH_AVR)
constexpr Family FAMILY = Family::avr;
#elif defined(TEENSYDUINO)
constexpr Family FAMILY = Family::teensy;
#elif defined(ARDUINO_ARCH_ESP32)
constexpr Family FAMILY = Family::esp32;
#elif defined(ARDUINO_ARCH_RP2040)
constexpr Family FAMILY = Family::rp2040;
#elif defined(ARDUINO_ARCH_SAMD)
constexpr Family FAMILY = Family::samd;
#else
constexpr Family FAMILY = Family::stm32;
#endif

// These count their milliseconds in the interrupt of an ARM's SysTick.
constexpr bool HAS_SYSTICK =
    FAMILY == Family::teensy || FAMILY == Family::samd || FAMILY == Family::stm32;

struct Model {
  int adc_bits, pwm_range, serial_buffer, interrupt_count;
  bool has_usb_serial, has_swapped_i2c;
  bool is_real;  // if not, it has every pin and port, and no two uses of one clash
  float volts;
  int interrupt_pins[8];
};

extern Model model;

void seed_random(uint32_t seed);

}  // namespace kb
