// The chips at one I²C address.
#pragma once

#include "board/i2c.h"
#include "kb/buses.h"
#include "kb/calls.h"

namespace kb {

// A lidar may join and leave them. All that are awake, and that the I²C switch lets through, take a
// write. In a read any of them can pull a bit low.
class Junction : public Part {
 public:
  // As it is wired. A bus of -1 is not given.
  static Junction* at(int address, int bus) {
    static Junction* wired[1 + I2C_BUSES][128];
    Junction*& found = wired[1 + bus][address];
    if (!found) found = new Junction(address), found->join(found->answer_at(address, bus));
    return found;
  }

  // On the bus that is in use.
  static Junction* at(int address) {
    static Junction* made[I2C_BUSES][128];
    Junction*& found = made[active_bus->number()][address];
    if (!found) found = new Junction(address), found->join(found->move_to(address));
    return found;
  }

  void join(Part* chip) {
    if (chip) chips_[count_++] = chip;
  }
  void leave(Part* chip) {
    for (int i = 0; i < count_; i++) {
      if (chips_[i] == chip) chips_[i] = chips_[--count_];
    }
  }

  bool acknowledges(int length) override {
    awake_count_ = 0;
    for (int i = 0; i < count_; i++) {
      int channel = chips_[i]->switch_channel;
      bool is_reached = channel < 0 || bitRead(open_channels, channel);
      if (is_reached && chips_[i]->acknowledges(length)) awake_[awake_count_++] = chips_[i];
    }
    if (awake_count_ > 1 && length) {
      warnf(
          "Several chips answer at I²C address 0x%02x at once. Hold each VL53's XSHUT low, and "
          "then wake and move them one by one.",
          address_);
    }
    return awake_count_;
  }

  void i2c_write(const uint8_t* data, int length) override {
    for (int i = 0; i < awake_count_; i++) awake_[i]->i2c_write(data, length);
  }

  int i2c_read(uint8_t* data, int length) override {
    memset(data, 0xFF, length);
    for (int i = 0; i < awake_count_; i++) {
      uint8_t own[KB_I2C_BUFFER];
      for (int k = awake_[i]->i2c_read(own, length); k--;) data[k] &= own[k];
    }
    return length;
  }

 private:
  static constexpr int MOST = 9;  // every ranger, and one other chip

  explicit Junction(int address) : address_(address) {}

  Part *chips_[MOST], *awake_[MOST];
  int address_, count_ = 0, awake_count_ = 0;
};

}  // namespace kb
