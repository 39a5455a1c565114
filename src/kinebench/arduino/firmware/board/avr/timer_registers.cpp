// The timers' registers.
#include "board/avr/timer.h"

namespace kb::avr {

namespace {

constexpr int FIRST_ADDRESSES[] = {TCCR0A, TCCR1A, TCCR2A, 0x90, 0xA0, 0x120};

// The offsets of a 16-bit timer's registers from TCCRnA. Each from COUNT on has two bytes.
enum Offset { CONTROL_A, CONTROL_B, CONTROL_C, COUNT = 4, CAPTURED = 6, COMPARE = 8 };
constexpr int NARROW_OFFSETS[] = {CONTROL_A, CONTROL_B, COUNT, COMPARE, COMPARE + 2};

// The high byte goes through this, so that both bytes change at once.
uint8_t high_bytes[TIMERS];

struct Place {
  Timer& timer;
  int offset;
};

Place place_of(int address) {
  int number = TIMERS - 1;
  while (unsigned(address - FIRST_ADDRESSES[number]) >= 16) number--;
  int offset = address - FIRST_ADDRESSES[number];
  return {timers[number], timers[number].is_wide() ? offset : NARROW_OFFSETS[offset]};
}

uint8_t read_timer(int address) {
  auto [timer, offset] = place_of(address);
  const Settings& settings = timer.settings;
  if (offset < COUNT)
    return offset == CONTROL_C ? 0 : offset ? settings.control_b : settings.control_a;
  if (offset >= COMPARE) return settings.compare[(offset - COMPARE) / 2] >> 8 * (offset % 2);
  if (offset % 2) return high_bytes[timer.number];
  if (offset == CAPTURED) timer.start_capture();
  int value = offset == COUNT ? timer.count() : settings.capture;
  high_bytes[timer.number] = value >> 8;
  return value;
}

void write_timer(int address, uint8_t byte) {
  auto [timer, offset] = place_of(address);
  if (offset > COUNT && offset % 2) return void(high_bytes[timer.number] = byte);
  int value = timer.is_wide() ? high_bytes[timer.number] << 8 | byte : byte;
  Settings wanted = timer.settings;
  switch (offset) {
    case COUNT:
      return timer.set_count(value);
    case CONTROL_A:
      wanted.control_a = byte;
      break;
    case CONTROL_B:
      wanted.control_b = byte;
      break;
    case CAPTURED:
      if (!timer.takes_top_from_capture()) {
        return warnf(
            "ICR%d takes a value only in a mode that has it as TOP. Set the WGM bits first.",
            timer.number);
      }
      wanted.capture = value;
      break;
    case CONTROL_C:
      if (byte) warn("Forcing a timer's compare match is not emulated.");
      return;
    default:
      return timer.set_compare((offset - COMPARE) / 2, value);
  }
  bool changes_pace = (wanted.control_a ^ timer.settings.control_a) & 3 ||
                      wanted.control_b != timer.settings.control_b;
  if (changes_pace) take_timer_for_sketch(timer.number);
  timer.configure(wanted);
}

uint8_t read_timer_mask(int address) { return timers[address - TIMSK0].mask; }
void write_timer_mask(int address, uint8_t bits) { timers[address - TIMSK0].set_mask(bits); }
uint8_t read_timer_flags(int address) { return timers[address - TIFR0].flags(); }
void write_timer_flags(int address, uint8_t bits) { timers[address - TIFR0].clear_flags(bits); }

}  // namespace

void map_timers() {
  for (const Timer& timer : timers) {
    int size = !timer.is_wide() ? 5 : COMPARE + (TIMERS > 3 ? 6 : 4);
    for (int i = 0; i < size; i++) {
      map({FIRST_ADDRESSES[timer.number] + i, read_timer, write_timer});
    }
    map({TIMSK0 + timer.number, read_timer_mask, write_timer_mask});
    map({TIFR0 + timer.number, read_timer_flags, write_timer_flags});
  }
}

}  // namespace kb::avr
