// What the drivers of the VL53L0X and the VL53L1X share.
#pragma once

#include "bus_time.h"
#include "kb/vl53.h"

namespace kb {

// A VL53L1X's register has a number of two bytes. Numbers are big-endian.
template <uint8_t number_bytes>
struct Vl53Registers {
  // Gives whether the chip answered.
  bool write(uint16_t number, uint32_t value = 0, uint8_t size = 1) {
    wire->beginTransmission(address);
    if (number_bytes == 2) wire->write(highByte(number));
    wire->write(lowByte(number));
    while (size--) wire->write(uint8_t(value >> 8 * size));
    return (status = wire->endTransmission()) == 0;
  }

  // A silent chip reads as all ones.
  uint32_t read(uint16_t number, uint8_t size = 1) {
    write(number, 0, 0);
    wire->requestFrom(address, size);
    uint32_t value = 0;
    while (size--) value = value << 8 | uint8_t(wire->read());
    return value;
  }

  // The time of a real driver's reads and writes of single bytes that change nothing here.
  void skip(uint16_t reads, uint16_t writes) {
    spend_i2c(*wire, 2 * reads + writes, (number_bytes + 1) * (reads + writes));
  }

  TwoWire* wire = &Wire;
  uint8_t address = 0x29, status = 0;
};

struct Vl53l0x : Vl53Registers<1> {
  bool prepare() {
    if (read(L0x::identity) != L0x::model) return false;
    skip(35, 125);
    write(L0x::sequence, L0x::usual_sequence);
    write(L0x::polarity, 1);
    return set_budget(33849);
  }
  bool move_to(uint8_t next) {
    bool is_moved = write(L0x::address, next & 0x7F);
    address = next;
    return is_moved;
  }

  // The last step of a measurement gets what the others leave. Its timeout includes the first's.
  bool set_budget(uint32_t microseconds) {
    constexpr uint32_t others_us = 17579, first_periods = 151;
    if (microseconds < others_us) return false;
    uint32_t periods = lroundf((microseconds - others_us) / (5 * L0x::step_us));
    skip(7, 0);
    budget_us = microseconds;
    return write(L0x::final_timeout, vl53_timeout(first_periods + periods), 2);
  }

  bool start(L0x::Start how, uint32_t period_ms = 0) {
    skip(0, 7);
    if (how == L0x::timed) write(L0x::period, period_ms, 4);
    return write(L0x::start, how);
  }
  bool has_news() { return read(L0x::has_news) & 7; }

  uint32_t budget_us = 33849;
};

struct Vl53l1x : Vl53Registers<2> {
  bool is_present() { return read(L1x::identity, 2) == L1x::model; }
  bool move_to(uint8_t next) {
    bool is_moved = write(L1x::address, next & 0x7F);
    address = next;
    return is_moved;
  }

  bool set_budget(uint32_t microseconds) {
    budget_us = microseconds;
    float periods = (microseconds - L1x::fixed_us) / 2 / ((reach + 1) * L1x::step_us);
    return write(L1x::timeout, vl53_timeout(lroundf(periods)), 2);
  }
  bool set_reach(L1x::Reach next) {
    skip(2, 8);
    return write(L1x::laser_period, reach = next) && set_budget(budget_us);
  }
  bool set_period(uint32_t milliseconds) {
    return write(L1x::period, milliseconds * L1x::ticks_a_ms, 4);
  }
  // The beam here is that of robot.rangers, whatever the region.
  void set_region(uint8_t width, uint8_t height) {
    write(L1x::region_size,
          (constrained(height, 1, 16) - 1) << 4 | (constrained(width, 1, 16) - 1));
  }

  uint32_t budget_us = 50000;
  L1x::Reach reach = L1x::long_reach;
};

// What Pololu's two drivers have in common.
template <class Chip>
class PololuVl53 {
 public:
  void setBus(TwoWire* wire) { chip_.wire = wire; }
  TwoWire* getBus() { return chip_.wire; }
  void setAddress(uint8_t address) { chip_.move_to(address); }
  uint8_t getAddress() { return chip_.address; }
  uint32_t getMeasurementTimingBudget() { return chip_.budget_us; }

  void setTimeout(uint16_t milliseconds) { timeout_ms_ = milliseconds; }
  uint16_t getTimeout() { return timeout_ms_; }
  bool timeoutOccurred() {
    bool was = has_timed_out_;
    has_timed_out_ = false;
    return was;
  }

  void writeReg(uint16_t number, uint8_t value) { chip_.write(number, value); }
  void writeReg16Bit(uint16_t number, uint16_t value) { chip_.write(number, value, 2); }
  void writeReg32Bit(uint16_t number, uint32_t value) { chip_.write(number, value, 4); }
  uint8_t readReg(uint16_t number) { return chip_.read(number); }
  uint16_t readReg16Bit(uint16_t number) { return chip_.read(number, 2); }
  uint32_t readReg32Bit(uint16_t number) { return chip_.read(number, 4); }

 protected:
  // With no timeout set, this may wait for ever.
  template <class Test>
  bool wait_until(Test is_ready) {
    for (uint16_t start = millis(); !is_ready();) {
      if (timeout_ms_ && uint16_t(millis() - start) > timeout_ms_) {
        has_timed_out_ = true;
        return false;
      }
    }
    return true;
  }

  Chip chip_;

 private:
  uint16_t timeout_ms_ = 0;
  bool has_timed_out_ = false;
};

// ST's ultra light driver for the VL53L1X, which Adafruit's and SparkFun's are built on.
struct LightVl53l1x : Vl53l1x {
  // It ends with one measurement, and leaves a period of about 100 ms.
  bool prepare() {
    skip(0, 88);
    if (!write(L1x::polarity, 1)) return false;
    budget_us = 100000;
    set_reach(L1x::long_reach);
    set_period(100);
    write(L1x::start, L1x::timed);
    while (!has_news() && !status) continue;
    write(L1x::clear, 1);
    return write(L1x::start, L1x::stop);
  }

  bool is_active_high() { return !(read(L1x::polarity) & 0x10); }
  bool set_polarity(bool is_high) { return write(L1x::polarity, is_high ? 0x01 : 0x11); }
  bool has_news() { return is_active_high() == (read(L1x::pin_level) & 1) && !status; }

  bool set_budget_ms(uint16_t ms) {
    bool is_listed = ms == 20 || ms == 33 || ms == 50 || ms == 100 || ms == 200 || ms == 500;
    if (is_listed || (ms == 15 && reach == L1x::short_reach)) return set_budget(1000UL * ms);
    warn(
        PSTR("This driver ignores a timing budget other than 20, 33, 50, 100, 200 or 500 ms, or "
             "15 ms in the short mode."));
    return false;
  }

  // 0 is a valid range, and 2 too weak a signal.
  uint8_t range_status() {
    uint8_t code = read(L1x::status) & 0x1F;
    return code == L1x::valid ? 0 : code == L1x::no_signal ? 2 : 255;
  }
};

}  // namespace kb
