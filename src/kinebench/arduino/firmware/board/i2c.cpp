// The I²C buses, with the time that their bits take.
#include "board/i2c.h"

#include "board/avr/chip.h"
#include "board/owners.h"
#include "board/rp2040_pins.h"
#include "board/tap.h"
#include "kb/buses.h"
#include "kb/calls.h"
#ifdef ARDUINO_ARCH_AVR
#include "board/avr/registers.h"
#endif

namespace kb {

I2cBus* active_bus;
uint8_t open_channels;

namespace {

constexpr int ADDRESSES = 128;
constexpr uint32_t USUAL_CLOCK = 100'000;

// A start, seven bits, the direction and the answer. Each byte takes nine, and the stop one.
constexpr int ADDRESS_BITS = 10, BYTE_BITS = 9;

I2cBus buses[I2C_BUSES] = {};
Part* chips[I2C_BUSES][ADDRESSES];

// A chip with no `bus` is on Wire. If no chip has one, each is on the first bus that asks for it.
Part* unplaced[ADDRESSES];
bool is_any_placed;

#ifdef ARDUINO_ARCH_AVR
uint32_t clock_of(const I2cBus&) {
  return F_CPU / (16 + (2 * avr::cell(TWBR) << 2 * (avr::cell(TWSR) & 3)));
}

void set_clock(I2cBus& bus, uint32_t frequency) {
  bus.frequency = frequency;
  avr::cell(TWBR) = (F_CPU / frequency - 16) / 2;
}
#else
uint32_t clock_of(const I2cBus& bus) { return bus.frequency; }

void set_clock(I2cBus& bus, uint32_t frequency) {
  // A Teensy has three speeds.
  uint32_t step = frequency < 400'000 ? USUAL_CLOCK : frequency < 1'000'000 ? 400'000 : 1'000'000;
  bus.frequency = FAMILY == Family::teensy ? step : min(frequency, 5'000'000u);
}
#endif

void spend_bits(const I2cBus& bus, int count) { work(count * (SECOND / clock_of(bus))); }

void warn_of_other_bus(const I2cBus& bus, int address) {
  for (const I2cBus& other : buses) {
    if (!chips[other.number()][address] && (other.number() || !unplaced[address])) continue;
    warnf(
        "The sketch asks for 0x%02x on %s, but that chip is on %s. If it is not, give it bus = %d.",
        address, bus.name(), other.name(), bus.number());
  }
}

// Sends the address. Null if nothing answers.
Part* call(I2cBus& bus, int address, int bytes_written) {
  static bool is_noted[ADDRESSES][2];
  Part*& chip = chips[bus.number()][address %= ADDRESSES];
  if (!chip && (!is_any_placed || !bus.number())) {
    chip = unplaced[address];
    unplaced[address] = nullptr;
  }
  if (!chip && !is_noted[address][true]) warn_of_other_bus(bus, address);
  int how = bus.number() << 1 | bool(chip);
  if (!is_noted[address][true]) note_once(is_noted[address][how & 1], Topic::address, address, how);
  static uint8_t channels[ADDRESSES];  // that have been open as each address was sent
  if (open_channels & ~channels[address]) {
    note(Topic::channel, address, channels[address] |= open_channels);
  }
  spend_bits(bus, ADDRESS_BITS);
  active_bus = &bus;
  bool is_connected = chip && has_pins(Peripheral::i2c, bus.number());
  return is_connected && chip->acknowledges(bytes_written) ? chip : nullptr;
}

// An AVR's Wire waits for its own interrupt at each byte.
bool waits_in_vain(I2cBus& bus) {
  if constexpr (FAMILY != Family::avr) return false;
  if (can_be_interrupted() && avr::has_started) return false;
  bool hangs = bus.timeout == NEVER && model.is_real;
  warnf(
      "Wire needs interrupts on an AVR, and they are off in a handler, after noInterrupts and in a "
      "global object's constructor. So %s. Set a flag, and use Wire in loop.",
      hangs           ? "the board hangs here"
      : model.is_real ? "it times out"
                      : "a real Uno hangs here");
  if (hangs) hang();
  if (!model.is_real) return false;
  work(bus.timeout);
  return bus.has_timed_out = true;
}

// Why no transfer can start, if that is so.
I2cStatus hindrance(I2cBus& bus) {
  if (waits_in_vain(bus)) return TIMED_OUT;
  if (!bus.is_begun && FAMILY == Family::avr) {
    warnf(
        "%s is used before its begin, so the bus has no pull-ups and runs at %d kHz. That works "
        "here, but a real chip may not answer. Call begin in setup.",
        bus.name(), int(clock_of(bus) / 1000));
  } else if (!bus.is_begun) {
    warnf("%s is used before its begin, so no chip answers. Call begin in setup.", bus.name());
    work(FAMILY == Family::teensy ? 50 * MILLISECOND : costs.digital);
    return OTHER_ERROR;
  } else if (bus.own_address >= 0 && FAMILY != Family::avr && FAMILY != Family::teensy) {
    warnf("%s began with an address, so this board cannot be the master on it.", bus.name());
    work(costs.digital);
    return OTHER_ERROR;
  }
  return SUCCESS;
}

I2cStatus write(I2cBus& bus) {
  Busy busy(Activity::i2c);
  uint8_t data[KB_I2C_BUFFER];
  int length = bus.out.count;
  for (int i = 0; i < length; i++) data[i] = bus.out.pop();
  if (I2cStatus status = hindrance(bus)) return status;
  Nanos start = now;
  Part* chip = call(bus, bus.address, length);
  spend_bits(bus, chip ? BYTE_BITS * length + 1 : 1);
  active_bus = &bus;
  bus.status = chip ? SUCCESS : ADDRESS_REFUSED;
  if (chip) chip->i2c_write(data, length);
  overhear(Traffic::i2c_write, bus.number(), bus.address, start, data, bus.status ? -1 : length);
  // An RP2040 tells why only if there was nothing to write, and a Teensy has no code for a timeout.
  bool is_vague =
      bus.status == TIMED_OUT ? FAMILY == Family::teensy : FAMILY == Family::rp2040 && length;
  return bus.status && is_vague ? OTHER_ERROR : bus.status;
}

void warn_of_cut() {
  warnf("Wire carries %d bytes at a time on this board. The rest is lost.", KB_I2C_BUFFER);
}

}  // namespace

int I2cBus::number() const { return this - buses; }

const char* I2cBus::name() const {
  static constexpr const char* NAMES[I2C_BUSES] = {"Wire", "Wire1", "Wire2"};
  return NAMES[number()];
}

Part* Part::answer_at(int address, int bus) {
  Part *&place = (bus < 0 ? unplaced : chips[bus])[address], *before = place;
  place = this;
  is_any_placed |= bus >= 0;
  return before;
}

Part* Part::move_to(int address) {
  Part *&place = chips[active_bus->number()][address], *before = place;
  place = this;
  return before || active_bus->number() ? before : unplaced[address];
}

void RegisterChip::i2c_write(const uint8_t* data, int length) {
  if (length) pointer_ = data[0];
  for (int i = 1; i < length; i++) store(pointer_++, data[i]);
}

int RegisterChip::i2c_read(uint8_t* data, int length) {
  refresh(pointer_);
  for (int i = 0; i < length; i++) data[i] = registers_[pointer_++];
  return length;
}

bool i2c_begin(int32_t number, int32_t address, int32_t sda, int32_t scl, uint32_t frequency) {
  I2cBus& bus = buses[number];
  bool restarts = FAMILY != Family::esp32 && FAMILY != Family::rp2040;
  if (bus.is_begun && !restarts) return true;
  if (sda >= 0) bus.sda = sda;
  if (scl >= 0) bus.scl = scl;
  if (FAMILY == Family::esp32 && number && (bus.sda < 0 || bus.scl < 0)) {
    warnf("An ESP32's %s has no usual pins, so it does not begin. Write begin(SDA, SCL).",
          bus.name());
    return false;
  }
  claim_pins(Peripheral::i2c, number, bus.sda, bus.scl);
  if (FAMILY != Family::rp2040) {
    if (!frequency && bus.frequency != USUAL_CLOCK) {
      warnf(
          "%s.begin, which a sensor's library may call too, sets the clock back to 100 kHz. "
          "Call setClock after it.",
          bus.name());
    }
    set_clock(bus, frequency ? frequency : USUAL_CLOCK);
  }
  bus.is_begun = true;
  bus.in.count = bus.out.count = 0;
  if (address >= 0) bus.own_address = address % ADDRESSES;
  update_slave(bus);
  return true;
}

void i2c_end(int32_t number) {
  I2cBus& bus = buses[number];
  if (bus.is_begun) release_pins(Peripheral::i2c, number);
  bus.is_begun = bus.is_transmitting = false;
  bus.own_address = -1;
  update_slave(bus);
}

void i2c_choose_pin(int32_t number, bool is_sda, int32_t pin) {
  I2cBus& bus = buses[number];
  int& chosen = is_sda ? bus.sda : bus.scl;
  if (chosen == pin) return;
  bool fits = pin % 2 != is_sda && (pin >> 1 & 1) == (number ^ model.has_swapped_i2c);
  check_rp2040_pin(bus.name(), is_sda ? "SDA" : "SCL", pin, fits, bus.is_begun);
  chosen = pin;
}

void i2c_set_clock(int32_t bus, uint32_t frequency) {
  set_clock(buses[bus], max(frequency, 1000u));
}

uint32_t i2c_clock(int32_t bus) { return clock_of(buses[bus]); }

void i2c_set_timeout(int32_t bus, uint32_t microseconds) {
  buses[bus].timeout = microseconds ? microseconds * MICROSECOND : NEVER;
  buses[bus].has_timed_out = false;
}

bool i2c_has_timed_out(int32_t bus, bool clears) {
  bool has_timed_out = buses[bus].has_timed_out;
  if (clears) buses[bus].has_timed_out = false;
  return has_timed_out;
}

void i2c_start(int32_t number, uint8_t address) {
  I2cBus& bus = buses[number];
  if (FAMILY == Family::rp2040 && bus.is_transmitting) {
    return warn(
        "An RP2040 ignores beginTransmission until the last one has had its endTransmission.");
  }
  if (bus.is_write_deferred && bus.out.count) {
    warn(
        "An ESP32 sends what endTransmission(false) ends only with a requestFrom that follows at "
        "once. So that write is lost.");
  }
  bus.address = address;
  bus.is_transmitting = true;
  bus.out.count = bus.is_write_deferred = 0;
}

bool i2c_put(int32_t number, uint8_t value) {
  I2cBus& bus = buses[number];
  if (!bus.is_transmitting && !bus.is_answering) {
    warn(
        "Wire.write sends nothing, unless it follows beginTransmission or is in onRequest's "
        "handler.");
    return FAMILY != Family::rp2040;
  }
  auto& bytes = bus.is_answering ? bus.answer : bus.out;
  if (bytes.count >= KB_I2C_BUFFER) return warn_of_cut(), false;
  bytes.push(value);
  return true;
}

uint8_t i2c_send(int32_t number, bool stops) {
  I2cBus& bus = buses[number];
  if (FAMILY == Family::rp2040 && !bus.is_transmitting) return work(costs.digital), OTHER_ERROR;
  bus.is_transmitting = false;
  bus.is_write_deferred = FAMILY == Family::esp32 && !stops && bus.is_begun;
  return bus.is_write_deferred ? SUCCESS : write(bus);
}

uint8_t i2c_request(int32_t number, uint8_t address, int32_t count) {
  Busy busy(Activity::i2c);
  I2cBus& bus = buses[number];
  bus.in.count = 0;
  if (FAMILY == Family::rp2040 && bus.is_transmitting) {
    warn("An RP2040's requestFrom gives nothing between beginTransmission and endTransmission.");
    return work(costs.digital), 0;
  }
  if (bus.is_write_deferred) {
    bus.is_write_deferred = false;
    if (write(bus)) return 0;
  }
  if (hindrance(bus)) return 0;
  if (count > KB_I2C_BUFFER) warn_of_cut();
  uint8_t data[KB_I2C_BUFFER];
  Nanos start = now;
  Part* chip = call(bus, address, 0);
  int received = chip ? chip->i2c_read(data, constrain(count, 0, KB_I2C_BUFFER)) : 0;
  spend_bits(bus, BYTE_BITS * received + 1);
  overhear(Traffic::i2c_read, number, address, start, data, chip ? received : -1);
  bus.in.count = 0;
  for (int i = 0; i < received; i++) bus.in.push(data[i]);
  return received;
}

int32_t i2c_available(int32_t bus) {
  if (!buses[bus].in.count) poll_idly();
  return buses[bus].in.count;
}

int32_t i2c_next(int32_t bus, bool takes) {
  auto& in = buses[bus].in;
  return !in.count ? -1 : takes ? in.pop() : in[0];
}

void i2c_on_receive(int32_t bus, void (*handler)()) {
  buses[bus].on_receive = handler;
  update_slave(buses[bus]);
}

void i2c_on_request(int32_t bus, void (*handler)()) {
  buses[bus].on_request = handler;
  update_slave(buses[bus]);
}

void i2c_preload(int32_t bus, uint8_t value) {
  if (buses[bus].answer.count < KB_I2C_BUFFER) buses[bus].answer.push(value);
}

}  // namespace kb
