// The MCP3008, an eight-channel 10-bit converter on SPI.
#pragma once

#include <SPI.h>

class Adafruit_MCP3008 {
 public:
  bool begin(uint8_t select = SS, SPIClass* bus = &SPI) {
    select_ = select;
    bus_ = bus;
    pinMode(select, OUTPUT);
    digitalWrite(select, HIGH);
    bus->begin();
    return true;
  }
  // SPI on any pins. Only the select pin tells one chip from another, so the one bus serves.
  bool begin(uint8_t, uint8_t, uint8_t, uint8_t select) { return begin(select); }

  int readADC(uint8_t channel) { return channel < 8 ? convert(0x80 | channel << 4) : -1; }
  int readADCDifference(uint8_t pair) { return pair < 8 ? convert(pair << 4) : -1; }

 private:
  int convert(uint8_t input) {
    bus_->beginTransaction(SPISettings(1000000, MSBFIRST, SPI_MODE0));
    digitalWrite(select_, LOW);
    bus_->transfer(1);  // the start bit
    int top = bus_->transfer(input) & 3;
    int value = top << 8 | bus_->transfer(0);
    digitalWrite(select_, HIGH);
    bus_->endTransaction();
    return value;
  }

  uint8_t select_ = SS;
  SPIClass* bus_ = &SPI;
};
