// The SPI buses, with the time that their bits take.
#include "board/spi.h"

#include "board/owners.h"
#include "board/rp2040_pins.h"
#include "board/tap.h"
#include "kb/buses.h"
#include "kb/calls.h"
#ifdef ARDUINO_ARCH_AVR
#include "board/avr/registers.h"
#endif

namespace kb {

SpiBus spi_buses[SPI_BUSES] = {};
const SpiBus* active_spi;

namespace {

void request_interrupt() {
#ifdef ARDUINO_ARCH_AVR
  check_interrupts();
#endif
}

}  // namespace

uint8_t SpiBus::exchange(uint8_t value) {
  Busy busy(Activity::spi);
  static bool is_noted;
  note_once(is_noted, Topic::spi);
  work(costs.block);
  Nanos start = now, end = now + 8 * SECOND / frequency;
  int answer = -1;
  // An AVR's sketch may set up the registers and the pins by itself.
  if (!is_begun && !(FAMILY == Family::avr && pins[SCK].port.is_output)) {
    warn("SPI is used before SPI.begin, so nothing reaches a chip. Call SPI.begin in setup.");
  } else if (has_pins(Peripheral::spi, this - spi_buses)) {
    active_spi = this;
    for (Part* part = parts; part && answer < 0; part = part->next) {
      answer = part->spi_transfer(ordered(value));
    }
  }
  work(max(Nanos(0), end - now));
  uint8_t reply = ordered(max(answer, 0));
  overhear(Traffic::spi_out, this - spi_buses, start, end, value);
  overhear(Traffic::spi_in, this - spi_buses, start, end, reply);
  return reply;
}

void SpiBus::write_data(uint8_t value) {
  is_done = false;
  has_collided = now < busy_until;
  if (has_collided) {
    return warn(
        "SPDR is written while the master's next byte is already under way, so the master gets its "
        "own last byte back. Let it wait between transfers, as with delayMicroseconds(20).");
  }
  shifted = value;
  if (is_enabled && is_master) finish_transfer(exchange(value));
}

uint8_t SpiBus::read_data() {
  is_done = has_collided = false;
  return received;
}

void SpiBus::finish_transfer(uint8_t value) {
  received = shifted = value;
  is_done = true;
  if (is_interrupt_on) request_interrupt();
}

void SpiBus::set_divider(uint8_t code) {
  divider_code = code;
  frequency = F_CPU / spi_divider(code);
}

void SpiBus::set_role(bool enables, bool leads) {
  is_enabled = enables;
  is_master = leads;
  update_spi_slave();
}

void SpiBus::set_interrupt(bool is_on) {
  is_interrupt_on = is_on;
  if (is_on) request_interrupt();
}

void spi_choose_pin(int32_t number, SpiPin role, int32_t pin) {
  SpiBus& bus = spi_buses[number];
  bool is_select = role == SpiPin::select;
  if (pin < 0 || pin == 0xFF || (!is_select && bus.chosen_pins[int(role)] == pin)) return;
  static constexpr int PLACES[] = {0, 3, 2, 1};  // among each four of an RP2040's pins
  static constexpr const char* ROLES[] = {"RX", "TX", "SCK", "CS"};
  bool fits = pin % 4 == PLACES[int(role)] && (pin >> 3 & 1) == number;
  check_rp2040_pin(number ? "SPI1" : "SPI", ROLES[int(role)], pin, fits, bus.is_begun);
  if (!is_select) bus.chosen_pins[int(role)] = pin;
}

void spi_begin(int32_t number) {
  SpiBus& bus = spi_buses[number];
  if (bus.is_begun) return;
  // An AVR stays the master only while its own select pin is an output.
  if (FAMILY == Family::avr && model.is_real && !pins[SS].port.is_output) {
    pins[SS].port.level = pins[SS].port.is_output = true;
    show(SS);
  }
  claim_pins(Peripheral::spi, number, bus.chosen_pins[0], bus.chosen_pins[1], bus.chosen_pins[2]);
  bus.is_begun = true;
  bus.set_role(true, true);
}

void spi_end(int32_t number) {
  SpiBus& bus = spi_buses[number];
  if (bus.is_begun) release_pins(Peripheral::spi, number);
  bus.is_begun = false;
  bus.set_role(false, bus.is_master);
}

void spi_begin_transaction(int32_t bus, uint32_t frequency, uint8_t order, uint8_t mode) {
  spi_set_clock(bus, frequency);
  spi_set_order(bus, order);
  spi_set_mode(bus, mode);
  spi_buses[bus].is_interrupt_on = false;
  spi_buses[bus].set_role(true, true);
}

void spi_set_clock(int32_t number, uint32_t frequency) {
  SpiBus& bus = spi_buses[number];
  bus.frequency = max(frequency, 1u);
  if (FAMILY != Family::avr) return;
  // The fastest of its seven speeds that is not too fast, or else the slowest.
  for (uint8_t code : (const uint8_t[]){4, 0, 5, 1, 6, 2, 3}) {
    bus.set_divider(code);
    if (bus.frequency <= frequency) return;
  }
}

void spi_set_order(int32_t bus, uint8_t order) { spi_buses[bus].is_lsb_first = order == LSBFIRST; }

void spi_set_mode(int32_t bus, uint8_t mode) { spi_buses[bus].mode = mode & 0x0C; }

void spi_set_interrupt(int32_t bus, bool is_on) { spi_buses[bus].set_interrupt(is_on); }

uint8_t spi_transfer(int32_t number, uint8_t value) {
  SpiBus& bus = spi_buses[number];
  if (FAMILY != Family::avr) return bus.exchange(value);
  if (!bus.is_enabled && !model.is_real) {
    warn("SPI.transfer comes before SPI.begin, so a real Uno hangs here. Call SPI.begin in setup.");
    spi_begin(number);
  }
  if (!bus.is_enabled) {
    warn("SPI.transfer comes before SPI.begin, so the board hangs here. Call SPI.begin in setup.");
  }
  bus.write_data(value);
  while (!bus.is_done) idle(costs.block, bus.is_enabled ? MICROSECOND : MILLISECOND);
  return bus.read_data();
}

uint32_t spi_transfer16(int32_t bus, uint32_t value) {
  int first = spi_buses[bus].is_lsb_first ? 0 : 8, second = 8 - first;
  uint32_t answer = spi_transfer(bus, value >> first) << first;
  return answer | spi_transfer(bus, value >> second) << second;
}

}  // namespace kb
