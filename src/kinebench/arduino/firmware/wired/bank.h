// A row of like sensors, read on pins of their own, through multiplexers or through MCP3008s.
#pragma once

#include "board/parts.h"

namespace kb {

class Bank : public Part {
 public:
  static constexpr int MAX_SENSORS = 64;

  explicit Bank(Values values);
  Signal signal(int channel) override;
  void pin_changed(int pin) override;
  int spi_transfer(uint8_t value) override;

 protected:
  // High when the sensor sees something.
  virtual Signal sensor(int index) = 0;
  void forget_signals();

  // The sensor's own pin, if it has one and the sketch polls it.
  Pin* polled_pin(int index) const;

  int count_;
  bool is_active_low_;

 private:
  static constexpr int SERIAL_OUT = -1;  // the channel of the converters' DOUT

  Signal output(int index);
  int selected_converter() const;
  void clock_in(int chip, bool bit);
  bool next_bit() const;

  bool has_converters_;
  int pin_count_, select_count_, pins_[MAX_SENSORS], select_[6];
  int clock_pin_, in_pin_, out_pin_;  // of SPI that the sketch clocks by hand
  Part* on_same_out_pin_ = nullptr;
  bool out_level_ = false;
  int clocks_ = 0, request_ = 0, sample_ = 0;
};

}  // namespace kb
