// A serial port on any two pins. A scenario names it by its receiving pin.
#pragma once

#include <Arduino.h>

class SoftwareSerial : public HardwareSerial {
 public:
  SoftwareSerial(uint8_t receive, uint8_t, bool = false)
      : HardwareSerial(kb::software_port(receive)) {}

  // Unlike on a real board, every port listens all the time.
  bool listen() { return false; }
  bool stopListening() { return false; }
  bool isListening() { return true; }
  bool overflow() { return false; }
};
