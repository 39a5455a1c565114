#pragma once

#include "Stream.h"
#include "kb/serial.h"
#include "kinebench.h"

#if defined(__AVR__) && !defined(SERIAL_RX_BUFFER_SIZE)
#define SERIAL_RX_BUFFER_SIZE 64
#endif
#if defined(__AVR__) && !defined(SERIAL_TX_BUFFER_SIZE)
#define SERIAL_TX_BUFFER_SIZE 64
#endif

class HardwareSerial : public Stream {
 public:
  constexpr HardwareSerial(kb::BusNumber port) : port_(port.number) {}
#ifdef ARDUINO_ARCH_STM32
  HardwareSerial(uint32_t rx, uint32_t tx)
      : port_(kb::bus_on_pins(kb::Peripheral::serial, rx, tx)) {
    setPins(rx, tx);
  }
  void setRx(uint32_t pin) { setRX(pin); }
  void setTx(uint32_t pin) { setTX(pin); }
#else
  constexpr explicit HardwareSerial(int port) : port_(port) {}
#endif
#ifdef ARDUINO_ARCH_SAMD
  HardwareSerial(SERCOM*, uint8_t rx, uint8_t tx, int rx_pad, int tx_pad);
  void IrqHandler() {}
#endif

  void begin(unsigned long baud = 115200, uint32_t format = SERIAL_8N1, int rx = -1, int tx = -1,
             bool inverted = false);
  void end() { kb::serial_end(port_); }
  int available() override { return kb::serial_available(port_); }
  int peek() override { return kb::serial_peek(port_); }
  int read() override { return kb::serial_read(port_); }
  int availableForWrite() override { return kb::serial_room(port_); }
  void flush() override { kb::serial_flush(port_); }
  void clear() { kb::serial_clear(port_); }
  bool overflow() { return kb::serial_take_overflow(port_); }
  size_t write(uint8_t value) override { return write(&value, 1); }
  size_t write(const uint8_t* data, size_t length) override;
  size_t write(int value) { return write(uint8_t(value)); }
  size_t write(unsigned value) { return write(uint8_t(value)); }
  size_t write(long value) { return write(uint8_t(value)); }
  size_t write(unsigned long value) { return write(uint8_t(value)); }
  using Print::write;
  operator bool() const { return kb::serial_is_ready(port_); }

  // A Teensy's.
  bool dtr() const { return *this; }
  void send_now() {}
  void addMemoryForRead(void*, size_t size) { kb::serial_resize(port_, true, size); }
  void addMemoryForWrite(void*, size_t size) { kb::serial_resize(port_, false, size); }

  // An ESP32's.
  size_t read(void* buffer, size_t size);
  size_t setRxBufferSize(size_t size) { return kb::serial_resize(port_, true, size); }
  size_t setTxBufferSize(size_t size) { return kb::serial_resize(port_, false, size); }
  void updateBaudRate(unsigned long baud) { kb::serial_set_baud(port_, baud); }
  uint32_t baudRate() const { return kb::serial_baud(port_); }
  bool setPins(int rx, int tx) { return setRX(rx) && setTX(tx); }

  // An RP2040's.
  bool setFIFOSize(size_t size) { return setRxBufferSize(size); }
  bool setRX(int pin) { return kb::serial_choose_pin(port_, true, pin), true; }
  bool setTX(int pin) { return kb::serial_choose_pin(port_, false, pin), true; }

 protected:
  int16_t port_;
};

extern HardwareSerial Serial, Serial1, Serial2, Serial3, Serial4, Serial5, Serial6, Serial7,
    Serial8;
// This is no macro, as sketches define Serial as SerialUSB.
inline constexpr HardwareSerial& SerialUSB = Serial;
