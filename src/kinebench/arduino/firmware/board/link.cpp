#include "board/link.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "board/tap.h"
#include "kinebench.h"

namespace kb {

Link link;
bool is_between_steps;

namespace {

constexpr int MAX_WARNINGS = 128;

struct __attribute__((packed)) Header {
  Message kind;
  uint16_t channel, length;
};

Header* newest;

// Adds to the newest message, if that is of the same kind and channel.
template <class T>
void append(Message kind, int channel, const T& item) {
  bool continues = newest && newest->kind == kind && newest->channel == channel;
  if (!continues || link.out_length + sizeof item > sizeof link.outbox) {
    return post(kind, channel, &item, sizeof item);
  }
  memcpy(link.outbox + link.out_length, &item, sizeof item);
  link.out_length += sizeof item;
  newest->length += sizeof item;
}

}  // namespace

void post(Message kind, int channel, const void* data, int length) {
  if (link.out_length + sizeof(Header) + length > sizeof link.outbox) exchange(false);
  newest = reinterpret_cast<Header*>(link.outbox + link.out_length);
  *newest = {kind, uint16_t(channel), uint16_t(length)};
  memcpy(newest + 1, data, length);
  link.out_length += sizeof(Header) + length;
}

void post_serial(int port, uint8_t value) { append(Message::serial, port, value); }

void note(Topic topic, int32_t which, int32_t how) {
  int32_t values[] = {which, how};
  append(Message::use, int(topic), values);
}

void warn(const char* text) {
  uint32_t hash = 0;
  for (const char* letter = text; *letter; letter++) hash = 31 * hash + *letter;
  warn_at(hash, text);  // no file has that site, so the backtrace gives the line
}

void warn_at(uint64_t site, const char* text) {
  static uint64_t told[MAX_WARNINGS];
  static int told_count, backtrace_count;
  for (int i = 0; i < told_count; i++) {
    if (told[i] == site) return;
  }
  if (told_count == MAX_WARNINGS) return;
  told[told_count++] = site;
  if (!is_between_steps) kb_backtrace();
  struct {
    uint64_t site;
    char text[1000];
  } warning = {site};
  int length = strnlen(text, sizeof warning.text);
  memcpy(warning.text, text, length);
  post(Message::warning, is_between_steps ? 0 : ++backtrace_count, &warning, sizeof site + length);
}

void warnf(const char* format, ...) {
  char text[400];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  warn(text);
}

void fail_with(Fault kind, const char* reason) {
  post(Message::fault, int(kind), reason, strlen(reason));
  __builtin_trap();
}

void fail(const char* reason) { fail_with(Fault::other, reason); }

void failf(const char* format, ...) {
  char text[400];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  fail(text);
}

void exchange(bool is_step_over) {
  link.is_step_over = is_step_over;
  pause();
  link.out_length = 0;
  newest = nullptr;
  if (link.in_length) read_inbox();
}

void read_inbox() {
  uint8_t *next = link.inbox, *end = next + link.in_length;
  link.in_length = 0;
  while (next < end) {
    auto [kind, channel, length] = *reinterpret_cast<Header*>(next);
    const uint8_t* data = next + sizeof(Header);
    next += sizeof(Header) + length;
    if (kind == Message::wire) receive_wiring(data);
    if (kind == Message::serial) receive_serial(channel, data, length);
    if (kind == Message::i2c) receive_answer(data, length);
    if (kind == Message::pin) receive_level(channel, data);
#ifdef ARDUINO_ARCH_ESP32
    if (kind == Message::radio) receive_radio(channel, data, length);
#endif
  }
}

}  // namespace kb

// See backtraces.py.
extern "C" __attribute__((export_name("trap"))) void kb_trap() { __builtin_trap(); }

extern "C" __attribute__((export_name("link_address"))) kb::Link* kb_link_address() {
  return &kb::link;
}
