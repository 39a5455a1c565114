// Digital pins.
#include "board/avr/chip.h"
#include "board/owners.h"
#include "board/parts.h"
#include "board/tap.h"
#include "kb/calls.h"

namespace kb {

Pin pins[MAX_PINS];

namespace {

void tell_listeners(int number) {
  forget_signal(number);
  for (Listener* each = pins[number].listeners; each; each = each->next) {
    each->part->pin_changed(number);
  }
}

// False if the deadline comes first.
bool wait_for(int pin, bool level, Nanos deadline) {
  while (sense(pin).level != level) {
    if (now >= deadline) return false;
    spend(min(min(sense(pin).until, next_event), deadline) - now);
  }
  return true;
}

// Whether pinMode, digitalWrite and digitalRead reach the pin at all.
bool has_port(int number) {
  if (!pins[number].is_analog_only) return exists(number);
  if (!is_news(number, Mistake::no_port)) return false;
  warnf("Pin %s is analogue only on this board. Use analogRead.", PinName(number).text);
  return false;
}

void warn_of_lost_write(int number, bool level) {
  const Pin& pin = pins[number];
  bool is_lost = pin.owner == Owner::timer ? pin.wave != level
                 : is_bus(pin.owner)       ? pin.port.is_output
                                           : pin.owner == Owner::adc;
  if (!is_lost || !is_news(number, Mistake::lost_write)) return;
  if (pin.owner == Owner::timer) {
    warnf(
        "digitalWrite has no effect on pin %s, as PWM keeps the pin on this board. "
        "Set the duty instead, or take the pin back with pinMode.",
        PinName(number).text);
  } else if (pin.owner == Owner::adc) {
    warnf("digitalWrite has no effect on pin %s after analogRead. Call pinMode first.",
          PinName(number).text);
  } else {
    warnf("digitalWrite has no effect on pin %s, as %s has it. Use another pin.",
          PinName(number).text, BusName(pin).text);
  }
}

// A write to any pin but a plain output.
__attribute__((noinline)) void write_with_care(int number, bool level) {
  use(number, Use::written);
  if (!has_port(number)) return;
  Pin& pin = pins[number];
  PortBits& port = pin.port;
  // On an input, a Teensy's write chooses the pull, and an RP2040's overrides one that is on.
  bool sets_pull =
      FAMILY == Family::teensy || (FAMILY == Family::rp2040 && port.pull != Pull::none);
  if (sets_pull && !port.is_output) {
    port.pull = level ? Pull::up : Pull::down;
  } else {
    port.level = level;
  }
  if (FAMILY == Family::samd && !port.is_output) port.pull = level ? Pull::up : Pull::none;
  if (FAMILY == Family::rp2040) hand_over(number, Owner::port);
  if constexpr (FAMILY == Family::avr) {
    if (pin.owner == Owner::timer) avr::end_pwm(number);
  }
  warn_of_lost_write(number, level);
  show(number);
}

__attribute__((noinline)) bool read_with_care(int number) {
  if (!has_port(number)) return LOW;
  if constexpr (FAMILY == Family::avr) {
    if (pins[number].owner == Owner::timer) {
      if (is_news(number, Mistake::lost_read)) warnf("digitalRead ends the PWM on pin %d.", number);
      avr::end_pwm(number);
    }
  }
  if (pins[number].owner != Owner::adc) return sense(number).level;
  if (!is_news(number, Mistake::lost_read)) return LOW;
  warnf("digitalRead gives LOW on pin %s after analogRead. Call pinMode first.",
        PinName(number).text);
  return LOW;
}

__attribute__((noinline)) int read_anew(uint8_t number) {
  work(costs.digital);
  Pin& pin = pins[number];
  if (now < pin.forecast.until) return pin.forecast.level();
  use(number, Use::read);
  if (pin.owner != Owner::port) return read_with_care(number);
  const Signal& seen = sense(number);
  if (now >= pin.forecast.until) pin.forecast = {seen.level, NEVER, seen.until};
  return seen.level;
}

}  // namespace

void Part::feed(int pin, int channel) {
  if (pin < 0) return;
  pins[pin].source = this;
  pins[pin].channel = channel;
}

void Part::listen(int pin) {
  if (pin >= 0) pins[pin].listeners = new Listener{this, pins[pin].listeners};
}

void look_at(Pin& pin) {
  if (!pin.source || pin.is_output) {
    pin.seen = {pin.duty >= 0.5f, pin.duty, step_end};
    return;
  }
  // A copy of the whole, right after its fields were stored one by one, would stall the processor.
  auto [level, analog, until] = pin.source->signal(pin.channel);
  pin.seen = {level, analog, pin.source->tells_of_changes ? until : min(until, step_end)};
}

void forget_signal(int pin) {
  if (pin < 0) return;
  pins[pin].seen.until = pins[pin].forecast.until = 0;
  if (pins[pin].uses & uint16_t(Use::interrupt)) next_event = now;
}

void drive(int number, float duty, int pulse_us) {
  Pin& pin = pins[number];
  if (pin.duty == duty && pin.pulse_us == pulse_us) return;
  pin.duty = duty;
  pin.pulse_us = pulse_us;
  tell_listeners(number);
}

void set_direction(int pin, bool is_output) {
  if (pins[pin].is_output == is_output) return;
  pins[pin].is_output = is_output;
  tell_listeners(pin);
}

void forget_pin_reads() {
  for (Pin& pin : pins) {
    pin.uses &= ~(int(Use::read) | int(Use::analog_read) | int(Use::pulse_in));
    pin.forecast.until = 0;
  }
}

void decorative_pin(uint8_t pin) { use(pin, Use::decorative); }

}  // namespace kb

using namespace kb;

void pinMode(uint8_t number, uint8_t mode) {
  work(costs.digital);
  bool is_output = mode == OUTPUT || mode == OUTPUT_OPENDRAIN;
  Pull pull = mode == INPUT_PULLUP ? Pull::up : mode == INPUT_PULLDOWN ? Pull::down : Pull::none;
  use(number, is_output ? Use::output : Use::input);
  if (pull == Pull::up) use(number, Use::pullup);
  Pin& pin = pins[number];
  if ((pin.is_analog_only && mode == INPUT) || !has_port(number)) return;
  if (is_output && !can_drive(number)) return;
  if (pull != Pull::none && pin.is_input_only) {
    warnf("Pin %d has no pull-up or pull-down on this board. Add a resistor.", number);
    pull = Pull::none;
  }
  pin.port.is_output = is_output;
  if (FAMILY == Family::avr) {
    if (pull == Pull::down && model.is_real) warn("This board has no INPUT_PULLDOWN.");
    if (!is_output) pin.port.level = pull == Pull::up;
  } else {
    pin.port.pull = pull;
    if (FAMILY == Family::rp2040) pin.port.level = LOW;
    if (FAMILY == Family::samd && pull != Pull::none) pin.port.level = pull == Pull::up;
    // A Teensy's Servo writes to the port.
    if (FAMILY != Family::teensy || pin.owner != Owner::servo) hand_over(number, Owner::port);
  }
  show(number);
}

void digitalWrite(uint8_t number, uint8_t level) {
  work(costs.digital);
  Pin& pin = pins[number];
  if (!pin.is_plain_output) return write_with_care(number, level);
  pin.port.level = level;
  drive(number, level != LOW);
}

int digitalRead(uint8_t number) {
  const Forecast& forecast = pins[number].forecast;
  if (now + costs.digital < forecast.until && work_undisturbed(costs.digital)) {
    return forecast.level();
  }
  return read_anew(number);
}

#ifdef ARDUINO_ARCH_RP2040
// Unlike pinMode, it keeps the level and the owner.
void gpio_set_dir(uint8_t pin, bool is_output) {
  work(costs.block);
  use(pin, is_output ? Use::output : Use::input);
  pins[pin].port.is_output = is_output && exists(pin);
  show(pin);
}
#endif

unsigned long pulseIn(uint8_t pin, uint8_t level, unsigned long timeout_us) {
  Busy busy(Activity::pulse_in);
  work(costs.digital);
  use(pin, Use::pulse_in);
  if (pins[pin].owner == Owner::none) has_port(pin);
  Nanos timeout = timeout_us * MICROSECOND, begun = now;
  // An AVR counts turns of 16 cycles, but those before the pulse take only 11.
  Nanos deadline = now + (FAMILY == Family::avr ? timeout * 11 / 16 : timeout);
  auto reaches = [&](bool wanted) {
    // A Teensy gives each of the three waits the whole time.
    if (FAMILY == Family::teensy) deadline = now + timeout;
    return wait_for(pin, wanted, deadline);
  };
  if (!reaches(!level) || !reaches(level)) return 0;
  if (FAMILY == Family::avr) deadline = now + timeout - (now - begun) * 16 / 11;
  Nanos start = loop_time();
  return reaches(!level) ? (loop_time() - start + MICROSECOND / 2) / MICROSECOND : 0;
}

void shiftOut(uint8_t data, uint8_t clock, uint8_t order, uint8_t value) {
  for (int i = 0; i < 8; i++) {
    digitalWrite(data, bitRead(value, order == LSBFIRST ? i : 7 - i));
    digitalWrite(clock, HIGH);
    digitalWrite(clock, LOW);
  }
}

uint8_t shiftIn(uint8_t data, uint8_t clock, uint8_t order) {
  uint8_t value = 0;
  for (int i = 0; i < 8; i++) {
    digitalWrite(clock, HIGH);
    value |= digitalRead(data) << (order == LSBFIRST ? i : 7 - i);
    digitalWrite(clock, LOW);
  }
  return value;
}
