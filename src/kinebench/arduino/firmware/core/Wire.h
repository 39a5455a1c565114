// An I²C bus, on which the board is a master or a slave.
#pragma once

#include "Arduino.h"
#include "kb/buses.h"

#if defined(ARDUINO_ARCH_AVR) || defined(TEENSYDUINO)
#define BUFFER_LENGTH KB_I2C_BUFFER
#elif defined(ARDUINO_ARCH_ESP32)
#define I2C_BUFFER_LENGTH KB_I2C_BUFFER
#elif defined(ARDUINO_ARCH_STM32)
#define BUFFER_LENGTH 32
#endif
#define WIRE_HAS_END 1

class TwoWire : public Stream {
 public:
  constexpr explicit TwoWire(int bus = 0) : bus_(bus % kb::I2C_BUSES) {}
#if defined(ARDUINO_ARCH_STM32)
  TwoWire(uint32_t sda, uint32_t scl) : bus_(kb::bus_on_pins(kb::Peripheral::i2c, sda, scl)) {
    setPins(sda, scl);
  }
#elif defined(ARDUINO_ARCH_SAMD)
  TwoWire(SERCOM*, uint8_t sda, uint8_t scl) : TwoWire(kb::next_on_sercom(kb::Peripheral::i2c)) {
    setPins(sda, scl);
  }
  void onService() {}
#endif

  bool begin(int address = -1) { return begin(address, -1, -1, 0); }
  bool begin(int sda, int scl, uint32_t frequency = 0) { return begin(-1, sda, scl, frequency); }
  bool begin(int address, int sda, int scl, uint32_t frequency);
  void end() { kb::i2c_end(bus_); }
  bool setClock(uint32_t frequency) { return kb::i2c_set_clock(bus_, frequency), true; }
  uint32_t getClock() const { return kb::i2c_clock(bus_); }

  void beginTransmission(int address);
  uint8_t endTransmission(bool stop = true);
  uint8_t requestFrom(int address, int count, int stop = true);
  uint8_t requestFrom(int address, int count, uint32_t first, uint8_t first_size, uint8_t stop);
  int available() override { return kb::i2c_available(bus_); }
  int peek() override { return kb::i2c_next(bus_, false); }
  int read() override { return kb::i2c_next(bus_, true); }
  size_t write(uint8_t value) override { return kb::i2c_put(bus_, value); }
  size_t write(int value) { return write(uint8_t(value)); }
  size_t write(unsigned value) { return write(uint8_t(value)); }
  size_t write(long value) { return write(uint8_t(value)); }
  size_t write(unsigned long value) { return write(uint8_t(value)); }
  using Print::write;
  void send(uint8_t value) { write(value); }
  uint8_t receive() { return read(); }

  void onReceive(void (*handler)(int));
  // GCC lets a handler take the count as a byte, or leave it out. A null picks no template.
  template <class = void>
  void onReceive(void (*handler)(uint8_t)) {
    onReceive(reinterpret_cast<void (*)(int)>(reinterpret_cast<void (*)()>(handler)));
  }
  template <class = void>
  void onReceive(void (*handler)()) {
    kb::i2c_on_receive(bus_, handler);
  }
  void onRequest(void (*handler)()) { kb::i2c_on_request(bus_, handler); }
  size_t slaveWrite(const uint8_t* data, size_t length);

  bool setSDA(int pin) { return kb::i2c_choose_pin(bus_, true, pin), true; }
  bool setSCL(int pin) { return kb::i2c_choose_pin(bus_, false, pin), true; }
  bool setPins(int sda, int scl) { return setSDA(sda) && setSCL(scl); }
  void setTimeOut(uint16_t milliseconds) { setWireTimeout(1000UL * milliseconds); }
  void setWireTimeout(uint32_t microseconds = 25000, bool = false) {
    kb::i2c_set_timeout(bus_, microseconds);
  }
  bool getWireTimeoutFlag() const { return kb::i2c_has_timed_out(bus_, false); }
  void clearWireTimeoutFlag() { kb::i2c_has_timed_out(bus_, true); }
#ifdef ARDUINO_ARCH_RP2040
  void setTimeout(uint32_t milliseconds = 25, bool = false) { setWireTimeout(1000 * milliseconds); }
#endif

 private:
  uint8_t bus_;
};

extern TwoWire Wire, Wire1, Wire2;
