#include "wired/bank.h"

#include "kb/calls.h"

namespace kb {

Bank::Bank(Values values)
    : count_(values.whole("count")),
      is_active_low_(values.is("active", "low")),
      has_converters_(values.is("chip", "mcp3008")) {
  pin_count_ = values.list("pins", pins_);
  select_count_ = values.list("select", select_);
  for (int i = 0; i < pin_count_; i++) has_converters_ ? listen(pins_[i]) : feed(pins_[i], i);
  for (int i = 0; i < select_count_; i++) listen(select_[i]);
  listen(clock_pin_ = values.whole("soft_spi", 0));
  in_pin_ = values.whole("soft_spi", 1);
  out_pin_ = values.whole("soft_spi", 2);
  if (out_pin_ < 0) return;
  on_same_out_pin_ = pins[out_pin_].source;
  feed(out_pin_, SERIAL_OUT);
}

Signal Bank::output(int index) {
  return (index < count_ ? sensor(index) : steady(0)).inverted_if(is_active_low_);
}

Signal Bank::signal(int channel) {
  if (channel == SERIAL_OUT) {
    return steady(out_level_ || (on_same_out_pin_ && on_same_out_pin_->signal(channel).level));
  }
  int index = channel << select_count_;
  for (int i = 0; i < select_count_; i++) index |= is_high(select_[i]) << i;
  return output(index);
}

Pin* Bank::polled_pin(int index) const {
  if (select_count_ || has_converters_ || index >= pin_count_) return nullptr;
  Pin& pin = pins[pins_[index]];
  return pin.source == this && pin.channel == index && is_polled(pin) ? &pin : nullptr;
}

void Bank::forget_signals() {
  for (int i = 0; i < pin_count_; i++) forget_signal(pins_[i]);
}

void Bank::pin_changed(int pin) {
  if (pin != clock_pin_) {
    clocks_ = request_ = out_level_ = 0;
    forget_signals();
  } else if (int chip = selected_converter(); chip >= 0) {
    if (duty_of(pin)) return clock_in(chip, duty_of(in_pin_));
    out_level_ = next_bit();
  }
  forget_signal(out_pin_);
}

int Bank::spi_transfer(uint8_t value) {
  int chip = selected_converter(), answer = 0;
  if (chip < 0) return -1;
  for (int i = 7; i >= 0; i--) {
    answer |= next_bit() << i;
    clock_in(chip, bitRead(value, i));
  }
  return answer;
}

int Bank::selected_converter() const {
  for (int chip = 0; has_converters_ && chip < pin_count_; chip++) {
    if (pins[pins_[chip]].is_output && !duty_of(pins_[chip])) return chip;
  }
  return -1;
}

// In go a start bit, the mode and three bits of channel. Two clocks later, ten bits come out.
void Bank::clock_in(int chip, bool bit) {
  if (!clocks_ && !bit) return;
  if (++clocks_ <= 5) request_ = request_ << 1 | bit;
  if (clocks_ == 5) sample_ = min(1023, int(output(8 * chip + request_ % 8).analog * 1024));
}

bool Bank::next_bit() const {
  return clocks_ >= 7 && clocks_ <= 16 && bitRead(sample_, 16 - clocks_);
}

}  // namespace kb
