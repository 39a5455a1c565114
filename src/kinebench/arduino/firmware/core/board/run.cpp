// From power-on: wire the parts, construct the sketch's objects, then setup and loop.
#include "Arduino.h"
#include "kb/fences.h"
#include "kb/parts.h"

#define OPTIONAL __attribute__((weak)) void
OPTIONAL serialEvent(), serialEvent1(), serialEvent2(), serialEvent3(), serialEvent4(),
    serialEvent5(), serialEvent6(), serialEvent7(), serialEvent8(), setup1(), loop1();
extern "C" void _initialize();
extern "C" const kb::Wiring __start_wirings[], __stop_wirings[];

namespace kb {

Model model;
Part* parts;

namespace {

constexpr int NAME_LENGTH = 16;

void wire_model(Numbers& numbers) {
  step = numbers.time();
  seed_random(numbers.real());
  for (Nanos* cost : (Nanos*[]){&costs.block, &costs.digital, &costs.analog_read,
                                &costs.analog_write, &costs.clock, &costs.loop}) {
    *cost = numbers.whole();
  }
  model.adc_bits = numbers.whole();
  model.pwm_range = numbers.whole();
  model.volts = numbers.real();
  model.serial_buffer = numbers.whole();
  model.has_usb_serial = numbers.whole();
  model.interrupt_count = numbers.list(model.interrupt_pins);
  for (int count = numbers.whole(); count--;) pins[numbers.whole()].lacks_pwm = true;
  numbers.list(reading_offsets);
}

WIRING(model, wire_model);

// An RP2040's second core has no stack of its own here. A turn of loop1 runs to its end between
// pieces of the first core's work, and its delays put off its next turn.
bool is_on_second_core;
Nanos second_core_due = NEVER;

void on_second_core(void (*function)()) {
  is_on_second_core = true;
  second_core_due = function == setup1 ? now : max(second_core_due, now - step);
  if (function) function();
  is_on_second_core = false;
}

void serve(void (*event)(), HardwareSerial& port) {
  if (event && port.available()) event();
}

void serve_serial_events() {
  serve(serialEvent, Serial);
  serve(serialEvent1, Serial1);
  serve(serialEvent2, Serial2);
  serve(serialEvent3, Serial3);
  serve(serialEvent4, Serial4);
  serve(serialEvent5, Serial5);
  serve(serialEvent6, Serial6);
  serve(serialEvent7, Serial7);
  serve(serialEvent8, Serial8);
}

}  // namespace

void receive_wiring(const uint8_t* message) {
  Numbers numbers(message + NAME_LENGTH);
  for (const Wiring* each = __start_wirings; each < __stop_wirings; each++) {
    if (!strcmp(each->name, reinterpret_cast<const char*>(message))) each->wire(numbers);
  }
}

void turn_second_core() {
  if (now >= second_core_due && !is_on_second_core && interrupts_enabled) on_second_core(loop1);
}

bool defer_on_second_core(Nanos span) {
  if (is_on_second_core) second_core_due += span;
  return is_on_second_core;
}

}  // namespace kb

extern "C" __attribute__((export_name("power_on"))) void kb_power_on() {
  using namespace kb;
  after_zeroed_variables.mark = Fence::INTACT;
  read_inbox();
  begin_step();
  _initialize();
  setvbuf(stdout, nullptr, _IONBF, 0);
  setup();
  if (FAMILY == Family::rp2040 && (setup1 || loop1)) on_second_core(setup1);
  while (true) {
    loop();
    serve_serial_events();
    turn_second_core();
    yield();
  }
}
