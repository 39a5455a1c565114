// Simulated time. It passes only when the sketch spends it.
#pragma once

#include <stdint.h>

#include "board/model.h"
#include "kb/calls.h"
#include "kinebench.h"

namespace kb {

using Nanos = int64_t;
constexpr Nanos MICROSECOND = 1000, MILLISECOND = 1000000, SECOND = 1000000000, NEVER = INT64_MAX;

struct Costs {
  Nanos block, digital, analog_read, analog_write, clock, loop;
};

extern Costs costs;
extern Nanos now, step, step_end;
extern Nanos next_event;  // the step's end, a timer, or an edge on an interrupt's pin

// `span` is what has just been spent.
void catch_up(Nanos span = 0);

// Ends the steps and serves the interrupts that are due, up to now. No other task runs.
void serve_events();

inline void spend(Nanos span) {
  now += span;
  if (now >= next_event) catch_up(span);
}

// Counted in blocks of code since the last call of the core. Past this many the clock waits, so
// that an endless loop is found before it has used up the trial.
constexpr uint32_t SUSPECT_BLOCKS = 100'000;
extern uint32_t blocks_alone;
void spend_held_blocks();

inline void settle_blocks() {
  if (blocks_alone > SUSPECT_BLOCKS) spend_held_blocks();
  blocks_alone = 0;
}

// When the sketch last did more than look at the clock, and its finest look since.
extern Nanos worked_at, shortest_stride;

// A call that reaches the world outside.
__attribute__((always_inline)) inline void work(Nanos cost) {
  settle_blocks();
  spend(cost);
  worked_at = now;
  shortest_stride = NEVER;
}

// The same with no call, so that a function which leaves all else to another saves no registers.
// If anything falls due on the way, it does nothing and is false.
__attribute__((always_inline)) inline bool work_undisturbed(Nanos cost) {
  if (now + cost >= next_event || blocks_alone > SUSPECT_BLOCKS) return false;
  worked_at = now += cost;
  shortest_stride = NEVER;
  blocks_alone = 0;
  return true;
}

// Between these two, millis stays the same, and no call must go at its true pace.
extern Nanos free_from, free_until;
void idle_with_care(Nanos cost, Nanos stride);

// Strides grow with the wait so far.
inline Nanos next_stride(Nanos longest) {
  shortest_stride = min(shortest_stride, longest);
  return min((now - worked_at) >> (shortest_stride < MILLISECOND ? 6 : 2), shortest_stride);
}

// A call that only looks whether it is time yet. In a long run of these, time goes in strides of
// at most `stride`, so that waiting on a fast board is not slow to simulate.
__attribute__((always_inline)) inline void idle(Nanos cost, Nanos stride) {
  Nanos end = now + max(cost, next_stride(stride));
  if (now < free_from || end >= min(free_until, next_event) || blocks_alone > SUSPECT_BLOCKS) {
    return idle_with_care(cost, stride);
  }
  now = end;
  blocks_alone = 0;
}

// The sketch gets no further, as in a core's endless wait. Interrupts still run.
[[noreturn]] inline void hang() {
  while (true) work(step);
}

void begin_step();

// On an AVR and a Teensy, a handler counts the clock's ticks. Of those that come while interrupts
// are off, all but one are lost.
void lose_ticks();
inline Nanos lost_time;  // in all such ticks, on boards other than an AVR
void warn_of_lost_ticks();
void warn_of_still_clock();

// interrupts.cpp
extern bool interrupts_enabled;
extern Nanos masked_since, tick_period, time_in_handlers;
bool is_in_handler();
// An AVR times a short wait or a pulse by counting turns of a loop, and a handler holds that up.
inline Nanos loop_time() { return FAMILY == Family::avr ? now - time_in_handlers : now; }
// Whether an interrupt could end a loop that does nothing but wait.
bool may_be_interrupted();
void run_handler(Handler handler, Nanos cost);
void warn_of_level_interrupt();
Nanos next_interrupt();
void serve_interrupts();

}  // namespace kb
