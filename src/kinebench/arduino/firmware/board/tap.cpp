#include "board/tap.h"

#include <string.h>

#include "board/link.h"
#include "board/tasks/scheduler.h"
#include "kb/calls.h"

namespace kb {

Tap tap;

namespace {

struct __attribute__((packed)) Transfer {
  Nanos start, end;
  Traffic traffic;
  uint32_t address;  // or a CAN frame's identifier
  uint16_t channel;
  int16_t length;
};

Nanos spent_in_turn[int(Activity::count)];
Nanos* open_account;

void call_host() {
  tap.is_paused = true;
  pause();
}

}  // namespace

void pause() {
  tap.clock = FAMILY == Family::avr ? -1 : now - lost_time;
  kb_pause();
  while (tap.wants_calls) {
    tap.wants_calls = false;
    kb_backtrace();
    kb_pause();
  }
}

void record_transfer(Traffic traffic, int channel, int address, Nanos start, Nanos end,
                     const uint8_t* data, int length) {
  Transfer head = {start, end, traffic, uint32_t(address), uint16_t(channel), int16_t(length)};
  int size = max(length, 0);
  if (tap.length + sizeof head + size > sizeof tap.transfers) call_host();
  memcpy(tap.transfers + tap.length, &head, sizeof head);
  memcpy(tap.transfers + tap.length + sizeof head, data, size);
  tap.length += sizeof head + size;
}

void count_turn() {
  if (tap.stage == Tap::LOOP) {
    Turns& turns = tap.turns;
    Nanos span = now - tap.turn_began_at;
    turns.count++;
    turns.total += span;
    if (span > turns.longest) turns.longest = span, turns.longest_began_at = tap.turn_began_at;
    for (int i = 0; i < int(Activity::count); i++) turns.spent[i] += spent_in_turn[i];
  }
  memset(spent_in_turn, 0, sizeof spent_in_turn);
}

bool Busy::begin(Activity activity) {
  if constexpr (tasks::HAS_TWO_CORES) {
    if (tasks::current != tasks::all) return false;
  }
  if (open_account || is_in_handler()) return false;
  open_account = &spent_in_turn[int(activity)];
  *open_account -= now;
  return true;
}

void Busy::end() {
  *open_account += now;
  open_account = nullptr;
}

}  // namespace kb

// A traced sketch calls this before each of its lines: see compiler/line_marks.py.
extern "C" __attribute__((used, retain)) void kb_mark_line(uint32_t line) {
  kb::tap.marks[line] = true;
  if (!kb::tap.is_stepping) return;
  kb::tap.line = line;
  kb::call_host();
}

extern "C" __attribute__((export_name("tap_address"))) kb::Tap* kb_tap_address() {
  return &kb::tap;
}
