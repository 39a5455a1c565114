// Interrupts from pins and timers. One that comes while they are off waits, as on a real chip.
#include "board/avr/chip.h"
#include "board/model.h"
#include "board/owners.h"
#include "board/serial_port.h"
#include "board/tasks/scheduler.h"
#include "kb/calls.h"
#include "kinebench.h"

namespace kb {

bool interrupts_enabled = true;
Nanos time_in_handlers;
Nanos masked_since, tick_period = FAMILY == Family::avr ? avr::CLOCK_TICK
                                  : HAS_SYSTICK         ? MILLISECOND
                                                        : NEVER;

namespace {

enum class Trigger : uint8_t { time, change, rise, fall, high, low };

struct Interrupt {
  const void* owner;  // a timer's, or a pin
  Handler handler;
  Trigger trigger;
  Nanos period, due;  // a timer's; one that fires once has no period
  int pin;
  bool level, is_pending;
};

constexpr int MAX_INTERRUPTS = 64;
Interrupt armed[MAX_INTERRUPTS] = {};
int armed_count;
int handler_depth;
[[maybe_unused]] int mask_depths[2];  // by core, as an RP2040's noInterrupts nests

Interrupt* find(const void* owner) {
  for (int i = 0; i < armed_count; i++) {
    if (armed[i].owner == owner) return &armed[i];
  }
  return nullptr;
}

bool disarm(const void* owner) {
  Interrupt* found = find(owner);
  if (found) *found = armed[--armed_count];
  return found;
}

bool arm(const Interrupt& interrupt) {
  disarm(interrupt.owner);
  if (!interrupt.handler || armed_count == MAX_INTERRUPTS) return false;
  armed[armed_count++] = interrupt;
  tasks::note_handler();
  next_event = now;
  return true;
}

void latch(Interrupt& each) {
  if (each.trigger == Trigger::time) {
    if (each.due > now) return;
    each.due = each.period ? now + each.period - (now - each.due) % each.period : NEVER;
    each.is_pending = true;
  } else if (each.trigger >= Trigger::high) {
    each.is_pending = sense(each.pin).level == (each.trigger == Trigger::high);
  } else if (sense(each.pin).level != each.level) {
    each.level = !each.level;
    each.is_pending |= each.trigger != (each.level ? Trigger::fall : Trigger::rise);
  }
}

void mask() {
  if (interrupts_enabled) masked_since = now;
  interrupts_enabled = false;
}

void unmask() {
  if (!interrupts_enabled && now - masked_since >= tick_period) lose_ticks();
  if (FAMILY == Family::avr && !interrupts_enabled && wired_port_count) lose_serial_input();
  interrupts_enabled = true;
}

}  // namespace

// An AVR's handler runs with interrupts off, and may turn them on.
bool can_be_interrupted() {
  return interrupts_enabled && (FAMILY == Family::avr || !handler_depth);
}

bool is_in_handler() { return handler_depth; }

bool may_be_interrupted() {
  if constexpr (FAMILY == Family::avr) {
    if (avr::sources && avr::may_be_interrupted()) return true;
  }
  return (armed_count || has_master()) && can_be_interrupted();
}

Nanos next_interrupt() {
  Nanos first = follow_masters();
  if constexpr (FAMILY == Family::avr) {
    if (avr::sources) first = min(first, avr::next_interrupt());
  }
  for (int i = 0; i < armed_count; i++) {
    Interrupt& each = armed[i];
    latch(each);
    if (each.is_pending && can_be_interrupted()) return now;
    first = min(first, each.trigger == Trigger::time ? each.due : sense(each.pin).until);
  }
  return first;
}

void run_handler(Handler handler, Nanos cost) {
  if (FAMILY == Family::avr) mask();
  Nanos start = now;
  handler_depth++;
  next_event = min(step_end, next_interrupt());
  work(cost);
  handler();
  unmask();
  if (!--handler_depth) time_in_handlers += now - start;
}

void serve_interrupts() {
  if constexpr (FAMILY == Family::avr) {
    if (avr::sources) avr::serve_interrupts();
  }
  for (int i = 0; i < armed_count; i++) {
    Interrupt& each = armed[i];
    latch(each);
    if (!each.is_pending || !can_be_interrupted()) continue;
    each.is_pending = false;
    Handler handler = each.handler;
    if (each.trigger == Trigger::time && !each.period) disarm(each.owner);
    run_handler(handler, costs.digital);
  }
}

bool schedule(const void* owner, Handler handler, uint64_t delay_ns, uint64_t period_ns) {
  return arm({owner, handler, Trigger::time, Nanos(period_ns), now + Nanos(delay_ns)});
}

bool start_timer(const void* owner, void (*handler)(), float period_us) {
  Nanos period = double(period_us) * MICROSECOND;
  return period_us >= 0.5 && schedule(owner, handler, period, period);
}

void set_timer_period(const void* owner, float period_us) {
  Interrupt* timer = find(owner);
  if (timer && period_us >= 0.5) timer->period = double(period_us) * MICROSECOND;
}

bool stop_timer(const void* owner) { return disarm(owner); }

#ifndef ARDUINO_ARCH_AVR

void attach_handler(int32_t number, Handler handler, int32_t mode) {
  uint8_t pin = number;
  use(pin, Use::interrupt);
  if (!exists(pin)) return;
  Trigger trigger = mode == CHANGE          ? Trigger::change
                    : mode == RISING        ? Trigger::rise
                    : mode == FALLING       ? Trigger::fall
                    : mode == KB_WHILE_HIGH ? Trigger::high
                    : mode == KB_WHILE_LOW  ? Trigger::low
                                            : Trigger::time;
  if (trigger == Trigger::time) {
    return warn("This mode gives no interrupt on this board. Use RISING, FALLING or CHANGE.");
  }
  if (trigger >= Trigger::high) warn_of_level_interrupt();
  if (FAMILY == Family::teensy) {
    pins[pin].port.is_output = false;
    hand_over(pin, Owner::port);
    show(pin);
  }
  for (int twin = interrupt_twins.after(pin); twin != pin; twin = interrupt_twins.after(twin)) {
    if (!disarm(&pins[twin])) continue;
    warnf("Pins %s and %s share one interrupt, so the first loses its handler. Move one of them.",
          PinName(twin).text, PinName(pin).text);
  }
  arm({&pins[pin], handler, trigger, 0, 0, pin, sense(pin).level});
}

#endif

void warn_of_level_interrupt() {
  warn("An interrupt on a level repeats as long as the level lasts. For one call, use an edge.");
}

}  // namespace kb

using namespace kb;

void noInterrupts() {
  if constexpr (FAMILY == Family::rp2040) mask_depths[tasks::core_number]++;
  mask();
}

void interrupts() {
  if constexpr (FAMILY == Family::rp2040) {
    int& depth = mask_depths[tasks::core_number];
    depth = max(depth - 1, 0);
    if (depth) return;
  }
  unmask();
  bool may_be_pending = armed_count || has_master();
  if constexpr (FAMILY == Family::avr) may_be_pending |= avr::sources != nullptr;
  if (!may_be_pending) return;
  next_event = min(next_event, max(now, next_interrupt()));
  spend(0);
}

#ifndef ARDUINO_ARCH_AVR

void attachInterrupt(kb_int pin, void (*handler)(), kb_int mode) {
  attach_handler(pin, handler, mode);
}

void detachInterrupt(kb_int pin) { disarm(&pins[uint8_t(pin)]); }

#endif
