// A quadrature encoder, counted on every edge of both pins.
#pragma once

#include <Arduino.h>

class Encoder {
 public:
  Encoder(uint8_t first, uint8_t second) : first_(first), second_(second) {
    pinMode(first, INPUT_PULLUP);
    pinMode(second, INPUT_PULLUP);
  }

  int32_t read() { return kb::encoder_count(first_, second_) - zero_; }
  void write(int32_t count) { zero_ += read() - count; }
  int32_t readAndReset() {
    int32_t count = read();
    zero_ += count;
    return count;
  }

 private:
  uint8_t first_, second_;
  int32_t zero_ = 0;
};
