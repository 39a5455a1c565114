// A chip's numbered registers on an I²C bus.
#pragma once

#include <Wire.h>

namespace kb {

struct Registers {
  TwoWire* wire;
  uint8_t address;

  bool answers() const {
    wire->beginTransmission(address);
    return wire->endTransmission() == 0;
  }

  // Gives Wire's status: 0 is success.
  uint8_t write(uint8_t first, const void* bytes, size_t count) const {
    wire->beginTransmission(address);
    wire->write(first);
    wire->write(static_cast<const uint8_t*>(bytes), count);
    return wire->endTransmission();
  }
  uint8_t write(uint8_t number, uint8_t value) const { return write(number, &value, 1); }

  // In as many pieces as Wire needs.
  bool receive(void* bytes, size_t count) const {
    for (size_t i = 0; i < count; i++) {
      int piece = min(count - i, size_t(KB_I2C_BUFFER));
      if (i % KB_I2C_BUFFER == 0 && wire->requestFrom(address, piece) != piece) return false;
      static_cast<uint8_t*>(bytes)[i] = wire->read();
    }
    return true;
  }

  // A silent chip reads as zeros.
  bool read(uint8_t first, void* bytes, uint8_t count) const {
    memset(bytes, 0, count);
    wire->beginTransmission(address);
    wire->write(first);
    return !wire->endTransmission(false) && receive(bytes, count);
  }
  uint8_t read(uint8_t number) const {
    uint8_t value;
    read(number, &value, 1);
    return value;
  }

  bool read_big_endian(uint8_t first, int16_t* values, uint8_t count) const {
    bool is_read = read(first, values, 2 * count);
    for (uint8_t i = 0; i < count; i++) values[i] = __builtin_bswap16(values[i]);
    return is_read;
  }
  uint8_t write_big_endian(uint8_t first, uint16_t value) const {
    value = __builtin_bswap16(value);
    return write(first, &value, 2);
  }

  uint8_t read_field(uint8_t number, int lowest_bit, int width) const {
    return read(number) >> lowest_bit & ((1 << width) - 1);
  }
  uint8_t write_field(uint8_t number, int lowest_bit, int width, uint8_t value) const {
    uint8_t mask = ((1 << width) - 1) << lowest_bit;
    return write(number, (read(number) & ~mask) | (value << lowest_bit & mask));
  }
};

}  // namespace kb
