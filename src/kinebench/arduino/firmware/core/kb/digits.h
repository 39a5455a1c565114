// A whole number's digits, with no use of the heap.
#pragma once

namespace kb {

class Digits {
 public:
  // `ten` is the letter for that digit: 'a' or 'A'.
  Digits(unsigned long long value, int base, char ten) {
    if (base < 2 || base > 36) base = 10;
    *first_ = 0;
    do {
      int digit = value % base;
      *--first_ = digit < 10 ? '0' + digit : ten + digit - 10;
      value /= base;
    } while (value);
  }

  const char* text() const { return first_; }

 private:
  char buffer_[65];
  char* first_ = buffer_ + 64;
};

}  // namespace kb
