// The memory that the board shares with its host, link.py, and the messages that pass through it.
#pragma once

#include <stdint.h>

#include "kinebench.h"

// The host's two functions: see runtime/sandbox.py and runtime/backtraces.py.
#define KB_FROM_HOST(name) __attribute__((import_module("kinebench"), import_name(name)))
extern "C" KB_FROM_HOST("pause") void kb_pause();
extern "C" KB_FROM_HOST("backtrace") void kb_backtrace();

namespace kb {

constexpr int MAX_WHEELS = 8;

// A message is its kind, a channel, a length and that many bytes.
enum class Message : uint16_t {
  wire = 'W',     // in: a part's name and values
  serial = 'S',   // both ways; the channel is the port
  i2c = 'I',      // out: a write; in: the answer to a request
  request = 'R',  // out: how many bytes an address is asked for
  pin = 'P',      // both ways: a float from 0 to 1
  kick = 'K',     // out: the channel is the signal
  dribble = 'D',  // out: a float
  radio = 'N',    // both ways: see esp32/radio.cpp
  use = 'U',      // out: pairs of numbers; the channel is a Topic
  warning = '!',  // out: a site and a text; the channel is the number of its backtrace, or 0
  fault = 'X',    // out: why the next trap happens; the channel is a Fault
};

// The host has more to say of some kinds.
enum class Fault : uint16_t { other, endless_loop };

// What the sketch uses, for warnings and for `kinebench wiring`.
enum class Topic : uint16_t { pin, port, baud, address, can, spi, eeprom, spin, channel };

struct Link {
  uint64_t out_length, in_length;
  uint64_t is_step_over;
  uint64_t awaited;  // the peer that must run first, counted from 1: see peers.h
  double commands[MAX_WHEELS];
  double readings[256];  // `Values::reading` finds one by its name
  uint8_t outbox[16384];
  uint8_t inbox[65536];
};

extern Link link;

// While this is set, a warning names no line, as the sketch's present line is not its cause.
extern bool is_between_steps;

void post(Message kind, int channel, const void* data = nullptr, int length = 0);
// Bytes in a row for one port go into one message, and so do notes on one topic.
void post_serial(int port, uint8_t value);
void note(Topic topic, int32_t which = 0, int32_t how = 0);
inline void note_once(bool& is_noted, Topic topic, int32_t which = 0, int32_t how = 0) {
  if (!is_noted) note(topic, which, how);
  is_noted = true;
}
// Like `warn`, but once for each place that the compiler has marked: see Place.site.
void warn_at(uint64_t site, const char* text);
__attribute__((format(printf, 1, 2))) void warnf(const char* format, ...);
[[noreturn]] void fail_with(Fault kind, const char* reason);
[[noreturn]] __attribute__((format(printf, 1, 2))) void failf(const char* format, ...);

// Hands the outbox to the host, and sleeps until it has answered.
void exchange(bool is_step_over);
void read_inbox();

// Who takes each kind of message.
void receive_wiring(const uint8_t* data);
void receive_serial(int port, const uint8_t* data, int length);
void receive_answer(const uint8_t* data, int length);
void receive_level(int pin, const uint8_t* data);
void receive_radio(int channel, const uint8_t* data, int length);

// After these, reads are noted afresh, so that the host knows what the sketch still looks at.
void forget_pin_reads();
void forget_port_reads();

}  // namespace kb
