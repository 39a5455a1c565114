// The simple sensors: the floor's, ultrasonic rangers, the notch's and buttons.
#include "Arduino.h"
#include "kb/bank.h"

namespace kb {

namespace {

class Floor : public Bank {
  using Bank::Bank;
  Signal sensor(int index) override { return steady(reading(Reading::floor, index)); }
};

// An HC-SR04. The end of the trigger's pulse sends a burst, and the echo pin is high until it is
// back.
class Ranger : public Part {
 public:
  explicit Ranger(Numbers& numbers)
      : index_(numbers.whole()), trigger_(numbers.whole()), echo_(numbers.whole()) {
    listen(trigger_);
    feed(echo_);
  }

  void pin_changed(int) override {
    if (is_high(trigger_)) {
      raised_at_ = min(raised_at_, now);
    } else if (raised_at_ != NEVER) {
      // Rangers with one pin for both, such as Parallax's PING, take shorter pulses.
      if (now - raised_at_ < TRIGGER && trigger_ != echo_) {
        warn("A trigger's pulse is shorter than the 10 µs that a real HC-SR04 asks for.");
      }
      raised_at_ = NEVER;
      if (now >= end_) ping();
    }
  }

  Signal signal(int) override { return pulse(start_, end_); }

 private:
  static constexpr Nanos TRIGGER = 10 * MICROSECOND, BURST = 450 * MICROSECOND;
  static constexpr Nanos NO_ECHO = 38 * MILLISECOND;
  static constexpr double SOUND_MPS = 343;

  void ping() {
    double range = reading(Reading::ranges, index_);
    start_ = now + BURST;
    end_ = start_ + (isnan(range) ? NO_ECHO : Nanos(2 * range / SOUND_MPS * SECOND));
    forget_signal(echo_);
  }

  int index_, trigger_, echo_;
  Nanos raised_at_ = NEVER, start_ = 0, end_ = 0;
};

class Notch : public Part {
 public:
  explicit Notch(Numbers& numbers) {
    feed(numbers.whole());
    is_active_low_ = numbers.whole();
  }

  Signal signal(int) override {
    return steady(reading<bool>(Reading::ball_in_notch)).inverted_if(is_active_low_);
  }

 private:
  bool is_active_low_;
};

// One press. It knows those wired to its pin before it.
class Press : public Part {
 public:
  explicit Press(Numbers& numbers) {
    int pin = numbers.whole();
    is_active_low_ = numbers.whole();
    start_ = numbers.time();
    end_ = start_ + numbers.time();
    other_ = static_cast<Press*>(pins[pin].source);
    feed(pin);
  }

  Signal signal(int) override {
    Signal any = steady(0);
    for (Press* each = this; each; each = each->other_) {
      Signal down = pulse(each->start_, each->end_);
      any = held(any.level || down.level, min(any.until, down.until));
    }
    return any.inverted_if(is_active_low_);
  }

 private:
  bool is_active_low_;
  Nanos start_, end_;
  Press* other_;
};

WIRING(floor, make<Floor>);
WIRING(ranger, make<Ranger>);
WIRING(notch, make<Notch>);
WIRING(button, make<Press>);

}  // namespace

}  // namespace kb
