// What the host may overhear: the lines that run, the bytes on the wires, and where a turn of
// loop() spends its time. None of it takes simulated time or touches the link, so it cannot change
// a run. runtime/tap.py has the other side.
#pragma once

#include "board/clock.h"

namespace kb {

enum class Activity : uint8_t { delay, i2c, spi, serial, pulse_in, analog_read, library, count };
enum class Traffic : uint8_t {
  serial_out,
  serial_in,
  i2c_write,
  i2c_read,
  spi_out,
  spi_in,
  can_out,
  can_in
};

struct Turns {
  Nanos count, total, longest, longest_began_at;
  Nanos spent[int(Activity::count)];
};

struct Tap {
  uint32_t is_timing, is_listening, is_stepping, wants_calls;  // the host sets these
  uint32_t is_paused;                                          // for the tap, not for the link
  uint32_t line;                                               // that a step is about to run
  uint32_t length;                                             // of what `transfers` holds
  enum Stage : uint32_t { OFF, SETUP, LOOP } stage;
  Nanos clock;  // what micros() counts, at the latest pause; -1 on an AVR, whose rate can change
  Nanos turn_began_at;
  Turns turns;  // those that have ended
  uint8_t transfers[4096];
  uint8_t marks[1 << 18];  // for each line, whether it has run
};

extern Tap tap;

// Lets the host run, and tells it the calls that are under way if it asks.
void pause();

void record_transfer(Traffic traffic, int channel, int address, Nanos start, Nanos end,
                     const uint8_t* data, int length);

inline void overhear(Traffic traffic, int port, Nanos start, Nanos end, uint8_t byte) {
  if (!tap.is_listening) return;
  uint8_t data[] = {byte};
  record_transfer(traffic, port, 0, start, end, data, 1);
}

// A length of -1 means that nothing has answered.
inline void overhear(Traffic traffic, int bus, int address, Nanos start, const uint8_t* data,
                     int length) {
  if (tap.is_listening) record_transfer(traffic, bus, address, start, now, data, length);
}

void count_turn();

inline void begin_turn() {
  if (tap.is_timing) count_turn();
  tap.stage = Tap::LOOP;
  tap.turn_began_at = now;
}

// While it lives, the time of loop() goes to an activity. The outermost one counts.
class Busy {
 public:
  explicit Busy(Activity activity) : counts_(tap.is_timing && begin(activity)) {}
  ~Busy() {
    if (counts_) end();
  }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;

 private:
  static bool begin(Activity activity);
  static void end();

  bool counts_;
};

}  // namespace kb
