// What `kinebench wiring` clips onto a board: it watches every output, and drives each loose input.
#include "kb/calls.h"
#include "wired/ball.h"
#include "wired/bank.h"

namespace kb {

namespace {

constexpr int MAX_SELECTS = 5, MAX_EVENTS = 4096;
constexpr Nanos LONGEST_WAIT = 1500 * MICROSECOND;  // from the last byte until its select rises

// The same as `_MEMORY` in probe.py.
struct {
  struct {
    float rest, level;  // shares of the supply; with a negative `rest` the pin is left alone
    float duty;         // the share of each cycle at `level`
    uint32_t channels;  // a bit for each of a multiplexer's that leaves `rest`
    int32_t select_count, selects[MAX_SELECTS];
  } inputs[MAX_PINS];
  float outputs[MAX_PINS];  // each one's mean duty in the last step
  int32_t event_count;
  int32_t events[MAX_EVENTS];  // a pin, plus MAX_PINS times an Event
} shared;

enum Event { READ, FALL, RISE, TRANSFER };

Signal level_of(int pin, int channel) {
  const auto& input = shared.inputs[pin];
  if (!bitRead(input.channels, channel) || !input.duty) return steady(max(input.rest, 0.0f));
  if (input.duty >= 1) return steady(input.level);
  Signal wave = pulses(BALL_CYCLE, Nanos(BALL_CYCLE * input.duty));
  return held((wave.level ? input.level : input.rest) >= 0.5f, wave.until);
}

// The inputs of an MCP3008 go by its select pin.
struct Converters : Bank {
  explicit Converters(Values values) : Bank(values) { values.list("pins", chips); }
  Signal sensor(int index) override { return level_of(chips[index / 8], index % 8); }

  int chips[MAX_SENSORS];
};

class Probe : public Part {
 public:
  explicit Probe(Values values) : is_slowed_(values.whole("is_slowed")) { new Converters(values); }

  void begin_step() override {
    if (!is_attached_) attach();
  }

  void end_step() override {
    for (int i = 0; i < watched_count_; i++) {
      int pin = watched_[i];
      add_up(pin);
      shared.outputs[pin] = sums_[pin] / step;
      sums_[pin] = 0;
    }
  }

  void pin_changed(int pin) override {
    if (!is_watched_[pin]) is_watched_[pin] = true, watched_[watched_count_++] = pin;
    add_up(pin);
    float duty = duty_of(pin);
    if (!duty && duties_[pin]) last_fallen_ = pin;
    // A chip with no select, such as a Pixy, may be asked just after a motor's pin has fallen.
    if (pin == selected_ && now - transferred_at_ < LONGEST_WAIT) record(pin, TRANSFER);
    selected_ = -1;
    if ((duty > 0) != (duties_[pin] > 0)) record(pin, duty > 0 ? RISE : FALL);
    duties_[pin] = duty;
    // It may be a multiplexer's select pin.
    while (fresh_count_) {
      int input = fresh_[--fresh_count_];
      is_fresh_[input] = false;
      forget_signal(input);
    }
  }

  Signal signal(int pin) override {
    if (!is_fresh_[pin]) is_fresh_[pin] = true, fresh_[fresh_count_++] = pin;
    if (!is_read_[pin]) is_read_[pin] = true, warnf("reads pin %d", pin);  // which gives the line
    if (read_in_[pin] != step_end || changes_at_[pin] != changes_) record(pin, READ);
    read_in_[pin] = step_end;
    changes_at_[pin] = changes_;
    const auto& input = shared.inputs[pin];
    if (input.rest < 0) return steady(duty_of(pin));
    int channel = 0;
    for (int i = 0; i < input.select_count; i++) channel |= is_high(input.selects[i]) << i;
    return level_of(pin, channel);
  }

  int spi_transfer(uint8_t) override {
    if (last_fallen_ >= 0 && !duties_[last_fallen_]) selected_ = last_fallen_;
    transferred_at_ = now;
    last_fallen_ = -1;
    return -1;
  }

 private:
  void attach() {
    is_attached_ = true;
    for (int pin = 0; pin < MAX_PINS; pin++) {
      listen(pin);
      if (!pins[pin].source) feed(pin, pin);
    }
    if (!is_slowed_) return;
    // A fast board that polls is slow to simulate. Most sketches answer the same at this pace.
    costs.block = max(costs.block, decltype(costs.block)(200));
    costs.digital = max(costs.digital, decltype(costs.digital)(800));
  }

  void add_up(int pin) {
    sums_[pin] += duties_[pin] * float(now - since_[pin]);
    since_[pin] = now;
  }

  void record(int pin, Event event) {
    changes_ += event != READ;
    if (uint32_t(shared.event_count) < MAX_EVENTS) {
      shared.events[shared.event_count++] = pin + MAX_PINS * event;
    }
  }

  bool is_slowed_, is_attached_ = false;
  bool is_watched_[MAX_PINS] = {}, is_read_[MAX_PINS] = {}, is_fresh_[MAX_PINS] = {};
  uint8_t watched_[MAX_PINS], fresh_[MAX_PINS];  // the fresh ones have a signal that is remembered
  int watched_count_ = 0, fresh_count_ = 0, last_fallen_ = -1, selected_ = -1;
  Nanos transferred_at_ = 0;
  uint32_t changes_ = 0, changes_at_[MAX_PINS] = {};
  float duties_[MAX_PINS] = {}, sums_[MAX_PINS] = {};
  Nanos since_[MAX_PINS] = {}, read_in_[MAX_PINS] = {};
};

WIRING(probe, make<Probe>);

}  // namespace

}  // namespace kb

extern "C" __attribute__((export_name("probe_address"))) void* kb_probe_address() {
  return &kb::shared;
}
