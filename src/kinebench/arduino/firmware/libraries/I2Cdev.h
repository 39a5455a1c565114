// I2Cdevlib's access to any chip's registers. A field is named by its highest bit and its width.
#pragma once

#include "parts/registers.h"

#define I2CDEV_ARDUINO_WIRE 1
#define I2CDEV_BUILTIN_NBWIRE 2
#define I2CDEV_BUILTIN_FASTWIRE 3
#define I2CDEV_IMPLEMENTATION I2CDEV_ARDUINO_WIRE

// A read gives the number of values read, and a write whether it succeeded.
class I2Cdev {
 public:
  static int8_t readBytes(uint8_t address, uint8_t first, uint8_t count, uint8_t* values,
                          uint16_t = 0) {
    return at(address).read(first, values, count) ? count : 0;
  }
  static int8_t readWords(uint8_t address, uint8_t first, uint8_t count, uint16_t* values,
                          uint16_t = 0) {
    return at(address).read_big_endian(first, reinterpret_cast<int16_t*>(values), count) * count;
  }
  static int8_t readByte(uint8_t address, uint8_t number, uint8_t* value, uint16_t = 0) {
    return readBytes(address, number, 1, value);
  }
  static int8_t readWord(uint8_t address, uint8_t number, uint16_t* value, uint16_t = 0) {
    return readWords(address, number, 1, value);
  }
  static int8_t readBits(uint8_t address, uint8_t number, uint8_t top, uint8_t width,
                         uint8_t* value, uint16_t = 0) {
    int8_t count = readByte(address, number, value);
    *value = *value >> (top + 1 - width) & ((1 << width) - 1);
    return count;
  }
  // The bit stays in its place.
  static int8_t readBit(uint8_t address, uint8_t number, uint8_t place, uint8_t* value,
                        uint16_t = 0) {
    int8_t count = readByte(address, number, value);
    *value &= 1 << place;
    return count;
  }

  static bool writeBytes(uint8_t address, uint8_t first, uint8_t count, const uint8_t* values) {
    return at(address).write(first, values, count) == 0;
  }
  static bool writeByte(uint8_t address, uint8_t number, uint8_t value) {
    return writeBytes(address, number, 1, &value);
  }
  static bool writeWord(uint8_t address, uint8_t number, uint16_t value) {
    return at(address).write_big_endian(number, value) == 0;
  }
  static bool writeBits(uint8_t address, uint8_t number, uint8_t top, uint8_t width,
                        uint8_t value) {
    return at(address).write_field(number, top + 1 - width, width, value) == 0;
  }
  static bool writeBit(uint8_t address, uint8_t number, uint8_t place, uint8_t value) {
    return writeBits(address, number, place, 1, value != 0);
  }

 private:
  static kb::Registers at(uint8_t address) { return {&Wire, address}; }
};
