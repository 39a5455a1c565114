#include "board/owners.h"

#include "board/parts.h"
#include "kb/calls.h"

namespace kb {

namespace {

constexpr int KINDS = 4, MAX_OF_A_KIND = 9, MAX_LINES = 3;
constexpr int NO_PIN = 255;  // a sketch's -1

struct BusPins {
  int16_t usual_pins[MAX_LINES], pins[MAX_LINES];
  uint64_t routes[MAX_LINES];  // a bit for each pin that a line can have; none if it can have any
  bool exists, is_claimed;
};

BusPins bus_pins[KINDS][MAX_OF_A_KIND];
const char* wired_keys[MAX_PINS];          // the scenario's key for the part on each pin
char pin_names[64][sizeof PinName::text];  // where a sketch does not go by their numbers
uint8_t analog_inputs[MAX_PINS], analog_input_count;

Owner owner_of(Peripheral kind) { return Owner(int(Owner::serial) + int(kind)); }

bool holds(Peripheral kind, int number, int pin) {
  return pins[pin].owner == owner_of(kind) && pins[pin].owner_number == number;
}

BusPins* find_bus(Peripheral kind, int number) {
  BusPins* bus = &bus_pins[int(kind)][unsigned(number) % MAX_OF_A_KIND];
  return unsigned(number) < MAX_OF_A_KIND && bus->exists ? bus : nullptr;
}

template <class Mark>
void mark_pins(Values values, const char* name, Mark mark) {
  const Values::Entry& entry = values.find(name);
  for (int i = 0; i < entry.count; i++) mark(int(entry.numbers[i]));
}

void wire_pins(Values values) {
  model.is_real = values.whole("is_real");
  float period_us = 1e6 / values.real("pwm_hertz");
  int count = values.whole("count");
  for (int i = 0; i < MAX_PINS; i++) {
    pins[i].period_us = period_us;
    pins[i].timer_channel = -1;
    if (i >= count && model.is_real) pins[i].owner = Owner::none;
    pins[i].lacks_pwm = i < count || model.is_real;
    pins[i].lacks_adc = model.is_real;
  }
  mark_pins(values, "pwm", [](int pin) { pins[pin].lacks_pwm = false; });
  mark_pins(values, "analog", [](int pin) { pins[pin].lacks_adc = false; });
  analog_input_count = values.list("analog", analog_inputs);
  mark_pins(values, "wifi", [](int pin) { pins[pin].shares_wifi = true; });
  mark_pins(values, "missing", [](int pin) { pins[pin].owner = Owner::none; });
  mark_pins(values, "input_only", [](int pin) { pins[pin].is_input_only = true; });
  mark_pins(values, "analog_only", [](int pin) {
    pins[pin].is_analog_only = true;
    pins[pin].owner = Owner::adc;
  });
}

void wire_bus(Values values) {
  BusPins& bus = bus_pins[values.whole("kind")][values.whole("number")];
  bus.exists = true;
  for (int i = 0; i < MAX_LINES; i++) bus.usual_pins[i] = values.whole("pins", i);
}

void wire_route(Values values) {
  uint64_t& route =
      bus_pins[values.whole("kind")][values.whole("number")].routes[values.whole("line")];
  mark_pins(values, "pins", [&](int pin) { route |= 1ULL << pin; });
}

template <Twins& twins>
void wire_twins(Values values) {
  int count = values.find("pins").count;
  for (int i = 0; i < count; i++) {
    int pin = values.whole("pins", i);
    twins.steps[pin] = values.whole("pins", (i + 1) % count) - pin;
  }
}

void wire_pin_name(Values values) { values.list("name", pin_names[values.whole("pin")]); }

void wire_key(Values values) {
  char* key = new char[values.find("key").count + 1]();
  values.list("key", key);
  mark_pins(values, "pins", [&](int pin) { wired_keys[pin] = key; });
}

WIRING(pins, wire_pins);
WIRING(bus_pins, wire_bus);
WIRING(route, wire_route);
WIRING(pwm_twins, wire_twins<pwm_twins>);
WIRING(interrupt_twins, wire_twins<interrupt_twins>);
WIRING(pin_name, wire_pin_name);
WIRING(key, wire_key);

void claim_pin(Peripheral kind, int number, int pin) {
  if (!exists(pin)) return;
  use(pin, Use::bus);
  if (wired_keys[pin]) {
    failf("%s needs pin %s, but the scenario's %s has it. Wire that to another pin.",
          BusName(kind, number).text, PinName(pin).text, wired_keys[pin]);
  }
  hand_over(pin, owner_of(kind), number);
  show(pin);
}

}  // namespace

Twins pwm_twins, interrupt_twins;

int analog_input(int number) { return number < analog_input_count ? analog_inputs[number] : -1; }

bool is_usual_pin(Peripheral kind, int pin) {
  for (const BusPins& bus : bus_pins[int(kind)]) {
    if (bus.exists && bus.usual_pins[0] == pin) return true;
  }
  return false;
}

int32_t bus_on_pins(Peripheral kind, int32_t a, int32_t b, int32_t c) {
  auto fits = [](uint64_t route, int pin) {
    return !route || (unsigned(pin) < 64 && route >> pin & 1);
  };
  for (int number = 0; number < MAX_OF_A_KIND; number++) {
    const uint64_t* routes = bus_pins[int(kind)][number].routes;
    if (routes[0] && fits(routes[0], a) && fits(routes[1], b) && fits(routes[2], c)) return number;
  }
  constexpr const char* ORDERS[] = {"RX and TX", "SDA and SCL", "MISO and MOSI"};
  failf("no %s of this board can have %s and %s as its %s. See the board's pinout.",
        kind == Peripheral::serial ? "serial port" : "bus", PinName(a).text, PinName(b).text,
        ORDERS[int(kind)]);
}

PinName::PinName(int pin) {
  if (unsigned(pin) < 64 && *pin_names[pin]) {
    strcpy(text, pin_names[pin]);
    return;
  }
  bool is_lettered = FAMILY == Family::avr && pin >= A0 && pin < A0 + NUM_ANALOG_INPUTS;
  snprintf(text, sizeof text, is_lettered ? "A%d" : "%d", is_lettered ? pin - A0 : pin);
}

BusName::BusName(Peripheral kind, int number) {
  constexpr const char* NAMES[] = {"Serial", "Wire", "SPI", "CAN"};
  // A precision of 0 prints nothing for the number 0.
  snprintf(text, sizeof text, "%s%.0d", NAMES[int(kind)], number + (kind == Peripheral::can));
}

BusName::BusName(const Pin& pin)
    : BusName(Peripheral(int(pin.owner) - int(Owner::serial)), pin.owner_number) {}

bool exists(int pin) {
  if (pins[pin].owner != Owner::none) return true;
  if (pin != NO_PIN && is_news(pin, Mistake::no_pin)) {
    warnf("This board has no pin %d for a sketch. Check the number, and board.model.", pin);
  }
  return false;
}

bool can_drive(int pin) {
  if (!pins[pin].is_input_only && !pins[pin].is_analog_only) return exists(pin);
  if (!is_news(pin, Mistake::no_drive)) return false;
  warnf("Pin %s is an input only on this board, so it drives nothing.", PinName(pin).text);
  return false;
}

void hand_over(int number, Owner owner, int owner_number) {
  Pin& pin = pins[number];
  if (is_bus(pin.owner) && (pin.owner != owner || pin.owner_number != owner_number)) {
    // An AVR's bus overrides all else. On the other chips the last call wins.
    if (FAMILY == Family::avr) return;
    warnf("This takes pin %s from %s, which stops working. Use another pin, or begin it later.",
          PinName(number).text, BusName(pin).text);
  }
  pin.forecast.until = 0;
  pin.owner = owner;
  pin.owner_number = owner_number;
}

void show(int number) {
  Pin& pin = pins[number];
  const PortBits& port = pin.port;
  bool is_wave = pin.owner == Owner::timer || pin.owner == Owner::servo;
  // An AVR's timers, and a Servo that writes to the port, need the port to be an output.
  bool needs_port =
      FAMILY == Family::avr || (FAMILY == Family::teensy && pin.owner == Owner::servo);
  bool is_port_output = pin.owner == Owner::port && port.is_output;
  pin.is_plain_output = is_port_output && pin.uses & uint16_t(Use::written);
  if (is_wave && (port.is_output || !needs_port)) {
    drive(number, pin.wave, pin.owner == Owner::servo ? lroundf(pin.wave * SERVO_PERIOD_US) : 0);
    return set_direction(number, true);
  }
  if (is_port_output) {
    drive(number, port.level);
    return set_direction(number, true);
  }
  set_direction(number, false);
  // An AVR's one bit is an output's level, and an input's pull-up. A bus but SPI idles high.
  bool is_pulled_up = FAMILY == Family::avr ? port.level : port.pull == Pull::up;
  drive(number, is_bus(pin.owner) ? pin.owner != Owner::spi : is_pulled_up);
}

void claim_pins(Peripheral kind, int32_t number, int32_t a, int32_t b, int32_t c) {
  if (!model.is_real) return;
  BusPins* bus = find_bus(kind, number);
  if (!bus) {
    failf("this board has no %s. Use one that it has, or set board.model.",
          BusName(kind, number).text);
  }
  release_pins(kind, number);
  int32_t given[MAX_LINES] = {a, b, c};
  for (int i = 0; i < MAX_LINES; i++) {
    bus->pins[i] = given[i] >= 0 && given[i] < NO_PIN ? given[i] : bus->usual_pins[i];
  }
  if ((FAMILY == Family::samd || FAMILY == Family::stm32) && bus->pins[0] < 0) {
    failf("this board has no %s until the sketch defines it, with its pins. Or set board.model.",
          BusName(kind, number).text);
  }
  if (bus->routes[0]) bus_on_pins(kind, bus->pins[0], bus->pins[1], bus->pins[2]);
  for (int pin : bus->pins) {
    if (pin >= 0) claim_pin(kind, number, pin);
  }
  bus->is_claimed = true;
}

void release_pins(Peripheral kind, int32_t number) {
  BusPins* bus = find_bus(kind, number);
  if (!bus || !bus->is_claimed) return;
  bus->is_claimed = false;
  for (int pin : bus->pins) {
    if (pin < 0 || !holds(kind, number, pin)) continue;
    pins[pin].owner = Owner::port;
    show(pin);
  }
}

bool has_pins(Peripheral kind, int number, int index) {
  BusPins* bus = find_bus(kind, number);
  if (!bus || !bus->is_claimed) return true;
  for (int i = 0; i < MAX_LINES; i++) {
    bool counts = bus->pins[i] >= 0 && (index < 0 || index == i);
    if (counts && !holds(kind, number, bus->pins[i])) return false;
  }
  return true;
}

}  // namespace kb

bool kb_has_pwm(uint8_t pin) { return !kb::pins[pin].lacks_pwm; }
