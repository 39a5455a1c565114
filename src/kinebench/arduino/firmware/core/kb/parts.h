// What can be wired to the board's pins and buses.
#pragma once

#include <string.h>

#include "../kinebench.h"
#include "model.h"
#include "pins.h"

// Marks an object that is ready before the sketch's own, whose constructors may use it.
#define EARLY __attribute__((init_priority(101)))

namespace kb {

// A part's numbers, in the order in which harness.py gives them. No pin is -1.
class Numbers {
 public:
  explicit Numbers(const uint8_t* first) : next_(first) {}
  double real() {
    double value;
    memcpy(&value, next_, sizeof value);
    next_ += sizeof value;
    return value;
  }
  int whole() { return real(); }
  Nanos time() { return real() * SECOND + 0.5; }
  template <class T>
  int list(T* values) {
    int count = whole();
    for (int i = 0; i < count; i++) values[i] = real();
    return count;
  }

 private:
  const uint8_t* next_;
};

extern Part* parts;

class Part {
 public:
  Part() : next(parts) { parts = this; }
  virtual void begin_step() {}
  virtual void end_step() {}
  virtual Signal signal(int channel) { return steady(0); }
  virtual void pin_changed(int pin) {}
  virtual bool acknowledges(int bytes_written) { return true; }
  virtual void i2c_write(const uint8_t* data, int length) {}
  virtual int i2c_read(uint8_t* data, int length) { return 0; }
  virtual int spi_transfer(uint8_t value) { return -1; }  // -1 unless it is selected
  virtual bool can_frame(const CanFrame& frame) { return false; }

  Part* next;

 protected:
  void feed(int pin, int channel = 0);
  void listen(int pin);
  void answer_at(int address);
};

// A chip whose first written byte chooses a register, and which then counts up by itself.
class RegisterChip : public Part {
 public:
  explicit RegisterChip(Numbers& numbers) { answer_at(numbers.whole()); }
  void i2c_write(const uint8_t* data, int length) override;
  int i2c_read(uint8_t* data, int length) override;

 protected:
  virtual void store(uint8_t address, uint8_t value) {}
  virtual void refresh(uint8_t first) = 0;
  uint8_t registers_[256] = {}, pointer_ = 0;
};

void can_reply(const CanFrame& frame);

// What the host's message of a name does. The linker gathers these into one table.
struct Wiring {
  const char* name;
  void (*wire)(Numbers&);
};

#define WIRING(name, wire) \
  __attribute__((used, retain, section("wirings"))) const Wiring name##_wiring { #name, wire }

template <class Kind>
void make(Numbers& numbers) {
  new Kind(numbers);
}

}  // namespace kb
