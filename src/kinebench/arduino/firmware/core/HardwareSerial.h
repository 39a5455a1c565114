#pragma once

#include "Stream.h"

#define SERIAL_8N1 0x06
#define SERIAL_8N2 0x0E
#define SERIAL_8E1 0x26
#define SERIAL_8O1 0x36

class HardwareSerial : public Stream {
 public:
  explicit HardwareSerial(int port) : port_(port) {}

  void begin(unsigned long baud = 115200, uint32_t format = SERIAL_8N1, int rx = -1, int tx = -1,
             bool inverted = false);
  void end() {}
  int available() override;
  int peek() override;
  int read() override;
  int availableForWrite();
  void flush();
  void clear();
  size_t write(uint8_t value) override { return write(&value, 1); }
  size_t write(const uint8_t* data, size_t length) override;
  size_t write(int value) { return write(uint8_t(value)); }
  size_t write(unsigned value) { return write(uint8_t(value)); }
  size_t write(long value) { return write(uint8_t(value)); }
  size_t write(unsigned long value) { return write(uint8_t(value)); }
  using Print::write;
  operator bool() const { return true; }

  size_t setRxBufferSize(size_t size);
  bool setFIFOSize(size_t size) { return setRxBufferSize(size); }
  void addMemoryForRead(void*, size_t size) { setRxBufferSize(64 + size); }
  void addMemoryForWrite(void*, size_t) {}
  bool setRX(int) { return true; }
  bool setTX(int) { return true; }
  void send_now() {}

 private:
  int port_;
};

extern HardwareSerial Serial, Serial1, Serial2, Serial3, Serial4, Serial5, Serial6, Serial7,
    Serial8;
#define SerialUSB Serial
