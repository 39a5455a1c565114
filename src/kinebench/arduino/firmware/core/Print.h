// Text output for anything that can write one byte.
#pragma once

#include <stdarg.h>
#include <stdint.h>

#include "Printable.h"
#include "WString.h"

#define DEC 10
#define HEX 16
#define OCT 8
#define BIN 2

class Print {
 public:
  virtual size_t write(uint8_t byte) = 0;
  virtual size_t write(const uint8_t* bytes, size_t count);
  size_t write(const char* text) { return text ? write(text, strlen(text)) : 0; }
  size_t write(const char* text, size_t count) {
    return write(reinterpret_cast<const uint8_t*>(text), count);
  }
  virtual int availableForWrite() { return 0; }
  virtual void flush() {}
  int getWriteError() { return write_error_; }
  void clearWriteError() { write_error_ = 0; }

  size_t print(const char* text) { return write(text); }
  size_t print(const __FlashStringHelper* text) {
    return write(reinterpret_cast<const char*>(text));
  }
  size_t print(const String& text) { return write(text.c_str(), text.length()); }
  size_t print(char letter) { return write(static_cast<uint8_t>(letter)); }
  size_t print(int value, int base = DEC) { return print(static_cast<long>(value), base); }
  size_t print(unsigned value, int base = DEC) {
    return print(static_cast<unsigned long long>(value), base);
  }
  size_t print(long value, int base = DEC);
  size_t print(unsigned long value, int base = DEC) {
    return print(static_cast<unsigned long long>(value), base);
  }
  size_t print(long long value, int base = DEC);
  size_t print(unsigned long long value, int base = DEC);
  size_t print(double value, int decimals = 2);
  size_t print(const Printable& object) { return object.printTo(*this); }

  size_t println() { return write("\r\n"); }
  size_t println(const char* text) { return end_line(print(text)); }
  size_t println(const __FlashStringHelper* text) { return end_line(print(text)); }
  size_t println(const String& text) { return end_line(print(text)); }
  size_t println(char letter) { return end_line(print(letter)); }
  size_t println(int value, int base = DEC) { return end_line(print(value, base)); }
  size_t println(unsigned value, int base = DEC) { return end_line(print(value, base)); }
  size_t println(long value, int base = DEC) { return end_line(print(value, base)); }
  size_t println(unsigned long value, int base = DEC) { return end_line(print(value, base)); }
  size_t println(long long value, int base = DEC) { return end_line(print(value, base)); }
  size_t println(unsigned long long value, int base = DEC) { return end_line(print(value, base)); }
  size_t println(double value, int decimals = 2) { return end_line(print(value, decimals)); }
  size_t println(const Printable& object) { return end_line(print(object)); }

  int printf(const char* format, ...);
  int printf(const __FlashStringHelper* format, ...);
  int vprintf(const char* format, va_list values);

 protected:
  void setWriteError(int error = 1) { write_error_ = error; }

 private:
  size_t end_line(size_t written) { return written + println(); }

  int write_error_ = 0;
};
