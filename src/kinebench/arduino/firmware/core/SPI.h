// The SPI master. A transfer reaches the wired chip whose select pin is low.
#pragma once

#include "Arduino.h"

#define SPI_HAS_TRANSACTION 1
#define SPI_MODE0 0x00
#define SPI_MODE1 0x04
#define SPI_MODE2 0x08
#define SPI_MODE3 0x0C
#define SPI_CLOCK_DIV2 2
#define SPI_CLOCK_DIV4 4
#define SPI_CLOCK_DIV8 8
#define SPI_CLOCK_DIV16 16
#define SPI_CLOCK_DIV32 32
#define SPI_CLOCK_DIV64 64
#define SPI_CLOCK_DIV128 128

struct SPISettings {
  SPISettings(uint32_t clock = 4000000, uint8_t = MSBFIRST, uint8_t = SPI_MODE0) : clock(clock) {}
  uint32_t clock;
};

class SPIClass {
 public:
  constexpr explicit SPIClass(int = 0) {}

  void begin(int = -1, int = -1, int = -1, int = -1) {}
  void end() {}
  void beginTransaction(SPISettings settings) { setFrequency(settings.clock); }
  void endTransaction() {}
  void setFrequency(uint32_t clock) { clock_ = clock ? clock : 1; }
  void setClockDivider(uint8_t divider) { setFrequency(16000000 / (divider ? divider : 4)); }
  uint8_t transfer(uint8_t value);
  uint16_t transfer16(uint16_t value) {
    uint8_t high = transfer(value >> 8);
    return high << 8 | transfer(value);
  }
  void transfer(void* data, size_t length) {
    for (uint8_t* each = static_cast<uint8_t*>(data); length--; each++) *each = transfer(*each);
  }

  void setBitOrder(uint8_t) {}
  void setDataMode(uint8_t) {}
  void usingInterrupt(int) {}
  void setMOSI(int) {}
  void setMISO(int) {}
  void setSCK(int) {}
  void setRX(int) {}
  void setTX(int) {}
  void setCS(int) {}

 private:
  uint32_t clock_ = 4000000;
};

extern SPIClass SPI, SPI1, SPI2;
