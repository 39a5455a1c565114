// From power-on: wire the parts, construct the sketch's objects, then setup and loop.
#include "board/avr/chip.h"
#include "board/fences.h"
#include "board/parts.h"
#include "board/tap.h"
#include "board/tasks/scheduler.h"
#include "kb/calls.h"
#include "kb/serial.h"

void setup();
void loop();
extern "C" void _initialize();
extern "C" const kb::Wiring __start_wirings[], __stop_wirings[];

namespace kb {

Model model;
Part* parts;

namespace {

Values reading_cells;
const double *yaw, *turn_rate, *forward_acceleration, *left_acceleration;

void wire_readings(Values values) {
  reading_cells = values;
  yaw = values.reading("yaw");
  turn_rate = values.reading("turn_rate");
  forward_acceleration = values.reading("forward_acceleration");
  left_acceleration = values.reading("left_acceleration");
}

void wire_model(Values values) {
  step = values.time("step");
  seed_random(values.real("seed"));
  costs.block = values.whole("block_cost");
  costs.digital = values.whole("digital_cost");
  costs.analog_read = values.whole("analog_read_cost");
  costs.analog_write = values.whole("analog_write_cost");
  costs.clock = values.whole("clock_cost");
  costs.loop = values.whole("loop_cost");
  model.adc_bits = values.whole("adc_bits");
  model.pwm_range = (1 << values.whole("pwm_bits")) - 1;
  model.volts = values.real("volts");
  model.serial_buffer = values.whole("serial_buffer");
  model.has_usb_serial = values.whole("usb_serial");
  model.has_swapped_i2c = values.whole("swapped_i2c");
  model.interrupt_count = values.list("interrupt_pins", model.interrupt_pins);
}

WIRING(readings, wire_readings);
WIRING(model, wire_model);

}  // namespace

const Values::Entry& Values::find(const char* name) const {
  for (const Entry* each = first; *each->name;) {
    each = reinterpret_cast<const Entry*>(each->numbers + each->count);
    if (!strcmp(each->name, name)) return *each;
  }
  char reason[80] = "a part of the board lacks the value or reading ";
  fail(strncat(reason, name, sizeof first->name));
}

bool Values::is(const char* name, const char* text) const {
  char own[32] = {};
  list(name, own);
  return !strcmp(own, text);
}

const double* Values::reading(const char* name) const {
  return link.readings + reading_cells.whole(name);
}

void receive_wiring(const uint8_t* message) {
  Values values{reinterpret_cast<const Values::Entry*>(message)};
  for (const Wiring* each = __start_wirings; each < __stop_wirings; each++) {
    if (!strcmp(each->name, values.first->name)) each->wire(values);
  }
}

void read_motion(Motion& sensed) {
  Triple linear = {float(*forward_acceleration), float(*left_acceleration), 0};
  sensed = {float(*yaw), float(*turn_rate), linear};
}

}  // namespace kb

extern "C" __attribute__((export_name("power_on"))) void kb_power_on() {
  using namespace kb;
  after_zeroed_variables.mark = Fence::INTACT;
  if constexpr (tasks::HAS_TWO_CORES) tasks::power_on(uintptr_t(__builtin_frame_address(0)));
  tap.stage = Tap::SETUP;
  read_inbox();
  begin_step();
  _initialize();
  if constexpr (FAMILY == Family::avr) avr::start_core();
  setvbuf(stdout, nullptr, _IONBF, 0);
  if constexpr (FAMILY == Family::rp2040) tasks::start_second_core();
  if constexpr (tasks::HAS_TWO_CORES) tasks::start();
  setup();
  while (true) {
    begin_turn();
    loop();
    serve_serial_events();
    if constexpr (FAMILY == Family::esp32) tasks::feed_loop_watchdog();
    idle(costs.loop, MILLISECOND);
  }
}
