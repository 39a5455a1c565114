// What can be wired to the board's pins and buses.
#pragma once

#include <string.h>

#include "board/model.h"
#include "board/pins.h"
#include "kinebench.h"

namespace kb {

// A part's named values, from harness.py. They last only while the part is being wired.
struct Values {
  // A number, a list or a text. The first entry names the part, and the last has no name.
  struct __attribute__((packed)) Entry {
    char name[32];
    uint16_t count;
    double numbers[];
  };

  const Entry& find(const char* name) const;
  bool is(const char* name, const char* text) const;
  // Where a sensor's reading stands at every step.
  const double* reading(const char* name) const;

  // A value that is unset, such as a pin, is -1.
  double real(const char* name, int index = 0) const {
    return index < find(name).count ? find(name).numbers[index] : -1;
  }
  int whole(const char* name, int index = 0) const { return real(name, index); }
  Nanos time(const char* name) const { return __builtin_llround(real(name) * SECOND); }
  template <class T>
  int list(const char* name, T* numbers) const {
    const Entry& entry = find(name);
    for (int i = 0; i < entry.count; i++) numbers[i] = entry.numbers[i];
    return entry.count;
  }

  const Entry* first;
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
  virtual void serial_byte(uint8_t value) {}
  virtual bool can_frame(const CanFrame& frame) { return false; }

  Part* next;
  // If set, its signals outlast the step, and it calls forget_signal when they change.
  bool tells_of_changes = false;
  int switch_channel = -1;  // the one that it is on, if it is behind an I²C switch

 protected:
  void feed(int pin, int channel = 0);
  void listen(int pin);
  void listen_to_port(int number);
  // These give the chip that was at the address, if any. The second is for the bus that is in use.
  Part* answer_at(int address, int bus = -1);
  Part* move_to(int address);
};

// A chip whose first written byte chooses a register, and which then counts up by itself.
class RegisterChip : public Part {
 public:
  explicit RegisterChip(Values values) { answer_at(values.whole("address"), values.whole("bus")); }
  void i2c_write(const uint8_t* data, int length) override;
  int i2c_read(uint8_t* data, int length) override;

 protected:
  RegisterChip() = default;  // for one that shares its address
  virtual void store(uint8_t address, uint8_t value) {}
  virtual void refresh(uint8_t first) = 0;
  uint8_t registers_[256] = {}, pointer_ = 0;
};

void can_reply(const CanFrame& frame);

// What the host's message of a name does. The linker gathers these into one table.
struct Wiring {
  const char* name;
  void (*wire)(Values);
};

#define WIRING(name, wire) \
  __attribute__((used, retain, section("wirings"))) const Wiring name##_wiring { #name, wire }

template <class Kind>
void make(Values values) {
  new Kind(values);
}

}  // namespace kb
