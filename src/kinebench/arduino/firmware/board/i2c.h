// An I²C bus, as its master and its slave both have it.
#pragma once

#include "board/parts.h"
#include "board/queue.h"

namespace kb {

// What endTransmission gives.
enum I2cStatus : uint8_t { SUCCESS, ADDRESS_REFUSED = 2, DATA_REFUSED, OTHER_ERROR, TIMED_OUT };

struct I2cBus {
  int number() const;
  const char* name() const;

  bool is_begun;
  int sda = -1, scl = -1;
  uint32_t frequency = 100'000;  // an AVR has it in its registers
  Queue<uint8_t, 256> out, in;

  // As a master.
  uint8_t address;
  bool is_transmitting;
  bool is_write_deferred;  // an ESP32 sends a write with no stop along with the next request
  Nanos timeout = FAMILY == Family::teensy   ? 15 * MILLISECOND
                  : FAMILY == Family::esp32  ? 50 * MILLISECOND
                  : FAMILY == Family::stm32  ? 100 * MILLISECOND
                  : FAMILY == Family::rp2040 ? SECOND
                                             : NEVER;
  bool has_timed_out;
  I2cStatus status;  // of the transfer that is under way

  // As a slave.
  int own_address = -1;
  bool is_answering;
  Queue<uint8_t, 256> answer;
  void (*on_receive)();
  void (*on_request)();
};

// The bus of the transfer that is under way.
extern I2cBus* active_bus;
// A bit for each channel that the I²C switch has joined to its bus.
extern uint8_t open_channels;

// Tells the links to other boards whether this one is now a slave on that bus.
void update_slave(I2cBus& bus);

}  // namespace kb
