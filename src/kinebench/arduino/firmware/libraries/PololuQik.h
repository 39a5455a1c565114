// Pololu's qik motor drivers. This sends their serial commands, which wired/qik.cpp obeys.
#pragma once

#include <SoftwareSerial.h>

class PololuQik : public SoftwareSerial {
 public:
  PololuQik(uint8_t receive, uint8_t transmit, uint8_t) : SoftwareSerial(receive, transmit) {}

  void init(long baud = 9600) {
    delay(11);  // the reset
    begin(baud);
    write(0xAA);
  }
  void setM0Speed(int value) { drive(0x88, value); }
  void setM1Speed(int value) { drive(0x8C, value); }
  void setSpeeds(int first, int second) {
    setM0Speed(first);
    setM1Speed(second);
  }
  char getFirmwareVersion() { return ask(0x81); }
  byte getErrors() { return ask(0x82); }

 protected:
  void send(uint8_t command, uint8_t value) {
    write(command);
    write(value);
  }
  uint8_t ask(uint8_t command) {
    listen();
    write(command);
    while (!available()) yield();
    return read();
  }

 private:
  // Bit 1 of the command is reverse, and bit 0 is the eighth bit of the speed.
  void drive(uint8_t forward, int value) {
    int size = kb::constrained(abs(value), 0, 255);
    send(forward | (value < 0) << 1 | size >> 7, size & 127);
  }
};

class PololuQik2s9v1 : public PololuQik {
 public:
  using PololuQik::PololuQik;
  void setM0Coast() { write(0x86); }
  void setM1Coast() { write(0x87); }
  void setCoasts() {
    setM0Coast();
    setM1Coast();
  }
};

class PololuQik2s12v10 : public PololuQik {
 public:
  using PololuQik::PololuQik;
  void setM0Brake(uint8_t strength) { send(0x86, strength < 127 ? strength : 127); }
  void setM1Brake(uint8_t strength) { send(0x87, strength < 127 ? strength : 127); }
  void setBrakes(uint8_t first, uint8_t second) {
    setM0Brake(first);
    setM1Brake(second);
  }
  uint8_t getM0Current() { return ask(0x90); }
  uint8_t getM1Current() { return ask(0x91); }
  unsigned getM0CurrentMilliamps() { return 150 * getM0Current(); }
  unsigned getM1CurrentMilliamps() { return 150 * getM1Current(); }
  uint8_t getM0Speed() { return ask(0x92); }
  uint8_t getM1Speed() { return ask(0x93); }
};

using PololuQik2s15v9 = PololuQik2s12v10;
