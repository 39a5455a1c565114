// The driver under an AVR's Wire, by which sketches look whether a chip is there.
#pragma once

extern "C++" {
#include <Wire.h>
}

// Gives Wire's status: 0 is success.
inline uint8_t twi_writeTo(uint8_t address, uint8_t* data, uint8_t length, uint8_t, uint8_t stop) {
  Wire.beginTransmission(address);
  Wire.write(data, length);
  return Wire.endTransmission(stop);
}

inline uint8_t twi_readFrom(uint8_t address, uint8_t* data, uint8_t length, uint8_t stop) {
  return Wire.readBytes(data, Wire.requestFrom(address, length, stop));
}
