// The watchdog: an interrupt, a restart, or the one and then the other.
#include "board/avr/registers.h"

namespace kb::avr {

namespace {

class Watchdog : public Source {
 public:
  Nanos advance() override {
    if (!is_on()) return NEVER;
    if (now >= fed_at + timeout()) {
      if (bitRead(control, WDE) && (!bitRead(control, WDIE) || bitRead(control, WDIF))) {
        failf("the watchdog restarts the board, as wdt_reset() was not called for %d ms.",
              int(timeout() / MILLISECOND));
      }
      bitSet(control, WDIF);
      fed_at = now;
    }
    return fed_at + timeout();
  }
  int request() const override {
    return bitRead(control, WDIE) && bitRead(control, WDIF) ? WDT_vector : NO_VECTOR;
  }
  void acknowledge(int) override {
    bitClear(control, WDIF);
    if (bitRead(control, WDE)) bitClear(control, WDIE);
  }
  bool can_interrupt() const override {
    return bitRead(control, WDE) || (is_on() && interrupts_enabled);
  }

  void set_control(uint8_t bits) {
    if (!is_on()) fed_at = now;
    control = (bits & ~_BV(WDCE) & ~_BV(WDIF)) | (control & ~bits & _BV(WDIF));
    wake();
  }

  uint8_t control = 0;
  Nanos fed_at = 0;

 private:
  bool is_on() const { return control & (_BV(WDE) | _BV(WDIE)); }
  // 2048 cycles of its 128 kHz oscillator, times the prescaler.
  Nanos timeout() const {
    return 16 * MILLISECOND << ((control & 7) | bitRead(control, WDP3) << 3);
  }
};

Watchdog watchdog;
bool is_unlocked;

uint8_t read_watchdog(int) { return watchdog.control; }

// Clearing WDE or changing the prescaler takes two writes. The first has both WDCE and WDE.
void write_watchdog(int, uint8_t bits) {
  constexpr uint8_t KEY = _BV(WDCE) | _BV(WDE), PRESCALER = 7 | _BV(WDP3);
  uint8_t kept = watchdog.control & (PRESCALER | _BV(WDE));
  watchdog.set_control(is_unlocked ? bits : (bits & ~PRESCALER) | kept);
  is_unlocked = (bits & KEY) == KEY;
  if (is_unlocked) watchdog.fed_at = now;
}

}  // namespace

void map_watchdog() { map({WDTCSR, read_watchdog, write_watchdog}); }

}  // namespace kb::avr

using namespace kb::avr;

extern "C" void wdt_reset() {
  kb::poll_idly();
  watchdog.fed_at = kb::now;
}

extern "C" void wdt_enable(uint8_t timeout) {
  watchdog.fed_at = kb::now;
  watchdog.set_control(_BV(WDE) | (timeout & 7) | bitRead(timeout, 3) << WDP3);
}

extern "C" void wdt_disable() { watchdog.set_control(0); }
