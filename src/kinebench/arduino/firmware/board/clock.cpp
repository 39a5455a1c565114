#include "board/clock.h"

#include "board/avr/chip.h"
#include "board/fences.h"
#include "board/parts.h"
#include "board/tap.h"
#include "board/tasks/scheduler.h"
#include "kb/calls.h"

namespace kb {

Costs costs;
Nanos now, step, step_end, next_event;
uint32_t blocks_alone;
Nanos worked_at, shortest_stride, free_from, free_until;

namespace {

constexpr uint32_t ENDLESS_BLOCKS = 20'000'000;
constexpr Nanos SURVEY_PERIOD = 250 * MILLISECOND;
// millis changes only at these.
constexpr Nanos TICK = FAMILY == Family::avr ? avr::CLOCK_TICK : MILLISECOND;

Nanos next_survey;

void end_step() {
  is_between_steps = true;
  for (Part* part = parts; part; part = part->next) part->end_step();
  exchange(true);
  begin_step();
  is_between_steps = false;
}

void suspect_loop() {
  if (may_be_interrupted() || tasks::has_company()) {
    blocks_alone = 0;
    note(Topic::spin);
  } else if (blocks_alone > ENDLESS_BLOCKS) {
    fail_with(Fault::endless_loop,
              "the sketch is stuck in a loop that never yields: it reads no pin and no clock, and "
              "no interrupt can end it.");
  }
}

__attribute__((noinline)) void spend_block_with_care() {
  if (has_stray_access()) report_stray_access();
  if (++blocks_alone > SUSPECT_BLOCKS) return suspect_loop();
  spend(costs.block);
}

}  // namespace

void begin_step() {
  step_end += step;
  if (now >= next_survey) {
    next_survey += SURVEY_PERIOD;
    forget_pin_reads();
    forget_port_reads();
  }
  for (Part* part = parts; part; part = part->next) part->begin_step();
}

void catch_up(Nanos span) {
  if constexpr (tasks::HAS_TWO_CORES) {
    if (tasks::is_scheduling && !is_in_handler()) return tasks::pass_time(span);
  }
  serve_events();
}

void serve_events() {
  Nanos target = now;
  while (next_event <= target) {
    now = next_event;
    if (now >= step_end) end_step();
    next_event = step_end;
    serve_interrupts();
    next_event = max(now, min(step_end, next_interrupt()));
  }
  now = max(now, target);
}

void spend_held_blocks() {
  Nanos held = (blocks_alone - SUSPECT_BLOCKS) * costs.block;
  blocks_alone = 0;
  spend(held);
}

// A stride ends at the next event, and at the next tick of millis.
__attribute__((noinline)) void idle_with_care(Nanos cost, Nanos stride) {
  static uint32_t calls_at_true_pace;
  settle_blocks();
  Nanos span = next_stride(stride), next_tick = now - now % TICK + TICK;
  if (calls_at_true_pace) {
    calls_at_true_pace--;
  } else if (span > cost) {
    span = min(span, next_event - now);
    // A wait is likely to end on a tick, and what follows it must not be hurried.
    if (now + span >= next_tick) calls_at_true_pace = 4;
    cost = max(cost, min(span, next_tick - now));
  }
  free_from = next_tick - TICK;
  free_until = calls_at_true_pace ? 0 : next_tick;
  spend(cost);
}

void warn_of_lost_ticks() {
  if (now - masked_since < 2 * TICK) return;
  // A handler has returned, so the present line is only the one that it broke into.
  bool was_between_steps = is_between_steps;
  is_between_steps |= is_in_handler();
  warn("millis falls behind, as a handler or noInterrupts holds interrupts off for over 2 ms.");
  is_between_steps = was_between_steps;
}

void warn_of_still_clock() {
  static bool is_told;
  if (is_told || now - masked_since < 2 * TICK) return;
  is_told = true;
  warnf("millis and micros get no further %swhile interrupts are off. Wait in loop() instead.",
        FAMILY == Family::avr ? "in a handler, or " : "");
}

void spend_ns(uint64_t nanoseconds) {
  Busy busy(Activity::library);
  work(nanoseconds);
}

void spend_i2c_ns(uint64_t nanoseconds) {
  Busy busy(Activity::i2c);
  work(nanoseconds);
}

void spend_pin_calls(uint32_t count) { work(count * costs.digital); }

void poll_idly() { idle(costs.clock, MILLISECOND); }

}  // namespace kb

using namespace kb;

// The compiler puts a call of this into each straight run of the sketch's code. So computing takes
// time, and an interrupt can break into a loop that waits for it.
extern "C" void __sanitizer_cov_trace_pc() {
  if (has_stray_access() || blocks_alone >= SUSPECT_BLOCKS || now + costs.block >= next_event) {
    return spend_block_with_care();
  }
  blocks_alone++;
  now += costs.block;
}

// A sketch may define its own.
__attribute__((weak)) void yield() {
  idle(costs.loop, TICK);
  if constexpr (FAMILY == Family::esp32) tasks::give_way();
}

#ifndef ARDUINO_ARCH_AVR

namespace {

Nanos read_clock(Nanos stride) {
  idle(costs.clock, stride);
  if (!HAS_SYSTICK) return now;
  if (interrupts_enabled) return now - lost_time;
  warn_of_still_clock();
  return min(now, masked_since - masked_since % TICK + TICK - 1) - lost_time;
}

}  // namespace

void kb::lose_ticks() {
  lost_time += (now / TICK - masked_since / TICK - 1) * TICK;
  warn_of_lost_ticks();
}

unsigned long millis() { return read_clock(TICK) / MILLISECOND; }

int64_t esp_timer_get_time() { return read_clock(16 * MICROSECOND) / MICROSECOND; }

unsigned long micros() { return esp_timer_get_time(); }

uint32_t kb::cycle_count() {
  work(costs.block);
  return now / SECOND * F_CPU + now % SECOND * F_CPU / SECOND;
}

void delay(unsigned long ms) {
  Busy busy(Activity::delay);
  if (HAS_SYSTICK && !interrupts_enabled && ms) {
    fail("delay never ends while interrupts are off on this board. Use delayMicroseconds there.");
  }
  if constexpr (FAMILY == Family::esp32) return tasks::sleep(ms);
  work(max(ms * MILLISECOND, costs.block));
}

#endif

void delayMicroseconds(uint32_t us) {
  Busy busy(Activity::delay);
  if (FAMILY == Family::avr && us > 16383) {
    warn("delayMicroseconds got a value over 16383, which wraps round on this board. Use delay.");
    us %= 16384;
  }
  Nanos end = loop_time() + max(us * MICROSECOND, costs.block);
  while (loop_time() < end) work(end - loop_time());
}

void delayNanoseconds(uint32_t ns) { work(max(Nanos(ns), costs.block)); }
