// The board's pins: what the sketch drives, and what it sees.
#pragma once

#include "board/clock.h"
#include "board/link.h"

namespace kb {

class Part;

constexpr int MAX_PINS = 256;

// What an input pin sees, and until when that is sure to last.
struct Signal {
  bool level;
  float analog;  // a share of the supply
  Nanos until;

  Signal inverted_if(bool is_inverted) const {
    return {level != is_inverted, is_inverted ? 1 - analog : analog, until};
  }
};

inline Signal steady(float share) { return {share >= 0.5f, share, NEVER}; }
inline Signal held(bool level, Nanos until) { return {level, float(level), until}; }

// High from `start` to `end`.
inline Signal pulse(Nanos start, Nanos end) {
  return now < start ? held(false, start) : now < end ? held(true, end) : steady(0);
}

// High for `width` at the start of each period.
inline Signal pulses(Nanos period, Nanos width) {
  Nanos start = now - now % period;
  return now < start + width ? held(true, start + width) : held(false, start + period);
}

// The same bits as usage.py's PinUse.
enum class Use : uint16_t {
  input = 1,
  pullup = 2,
  output = 4,
  read = 8,
  analog_read = 16,
  written = 32,
  pwm = 64,
  pulse_in = 128,
  interrupt = 256,
  servo = 512,
  decorative = 1024,
  encoder = 2048,
  bus = 4096
};

// What decides a pin's level. `none` is a pin that the board lacks. The buses are as in Peripheral.
enum class Owner : uint8_t { port, timer, servo, adc, none, serial, i2c, spi, can };

enum class Pull : uint8_t { none, up, down };

// What pinMode and digitalWrite have set. It is kept while another owner has the pin.
struct PortBits {
  bool is_output, level;
  Pull pull;
};

constexpr int SERVO_PERIOD_US = 20000;

struct Listener {
  Part* part;
  Listener* next;
};

// What digitalRead gives, with nothing else to do, for a while that may hold one edge.
struct Forecast {
  int first_level;
  Nanos edge, until;

  int level() const { return first_level ^ (now >= edge); }
};

struct alignas(64) Pin {
  Forecast forecast;
  Signal seen;
  Part* source;
  Listener* listeners;
  float duty;       // what a part sees; on an input, 1 is the pull-up
  float wave;       // the duty that its timer or its servo gives
  float period_us;  // of its PWM
  int16_t channel, pulse_us;
  uint16_t uses, mistakes;
  PortBits port;
  Owner owner;
  uint8_t owner_number, timer;
  int8_t timer_channel;  // an AVR's
  bool is_output;
  bool is_plain_output;  // digitalWrite has nothing to note or to check
  bool lacks_pwm, lacks_adc;
  bool is_input_only : 1, is_analog_only : 1, shares_wifi : 1;
};

extern Pin pins[MAX_PINS];

void look_at(Pin& pin);
inline const Signal& sense(int number) {
  if (now >= pins[number].seen.until) look_at(pins[number]);
  return pins[number].seen;
}
void forget_signal(int pin);

inline float duty_of(int pin) { return pins[pin].duty; }
inline bool is_high(int pin) { return duty_of(pin) >= 0.5f; }
void drive(int pin, float duty, int pulse_us = 0);
void set_direction(int pin, bool is_output);

// Whether digitalRead has been called on it lately, and then gave what its source says.
inline bool is_polled(const Pin& pin) {
  return pin.uses & uint16_t(Use::read) && pin.owner == Owner::port && !pin.is_output;
}

inline void use(int pin, Use how) {
  if (pins[pin].uses & uint16_t(how)) return;
  pins[pin].uses |= uint16_t(how);
  note(Topic::pin, pin, int(how));
}

}  // namespace kb
