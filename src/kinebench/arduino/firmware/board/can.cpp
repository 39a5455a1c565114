// CAN, with the time that its frames take. Each controller has a bus of its own, and every motor
// is on each of them.
#include "board/parts.h"
#include "board/queue.h"
#include "board/tap.h"
#include "kb/calls.h"

namespace kb {

namespace {

constexpr int BUSES = 8, CAN_IDS = 2048;
constexpr int FRAME_BITS = 125;  // with eight bytes, the stuffed bits and the gap after it
// With its own frame at 1 Mbit/s, this makes the longest that an MF4015 may take to answer.
constexpr Nanos THINKING = 125 * MICROSECOND;

struct Reply {
  CanFrame frame;
  Nanos arrival;
};

struct CanBus {
  Nanos frame_time, free_at;
  Queue<Reply, 64> replies;
  void (*interrupt)();
  bool is_listening;

  Nanos next_interrupt() const {
    return is_listening && replies.count ? replies[0].arrival : NEVER;
  }
};

CanBus can_buses[BUSES];
CanBus* asking;

void overhear_frame(Traffic traffic, const CanBus& bus, const CanFrame& frame, Nanos end) {
  if (!tap.is_listening) return;
  int length = min(int(frame.length), int(sizeof frame.data));
  int number = &bus - can_buses;
  record_transfer(traffic, number, frame.id, end - bus.frame_time, end, frame.data, length);
}

void serve_buses();

void schedule_interrupt() {
  Nanos first = NEVER;
  for (const CanBus& bus : can_buses) first = min(first, bus.next_interrupt());
  if (first != NEVER) schedule(can_buses, serve_buses, max(first - now, Nanos(0)), 0);
}

void serve_buses() {
  for (const CanBus& bus : can_buses) {
    if (bus.next_interrupt() <= now) bus.interrupt();
  }
  schedule_interrupt();
}

}  // namespace

void can_begin(uint8_t number, uint32_t bits_a_second, void (*interrupt)()) {
  can_buses[number].frame_time = FRAME_BITS * SECOND / max(bits_a_second, 1000U);
  can_buses[number].interrupt = interrupt;
}

void can_listen(uint8_t number) { can_buses[number].is_listening = true; }

int32_t can_send(uint8_t number, const CanFrame& frame, uint32_t room) {
  // The controller sends by itself, so the sketch spends only the time to load it.
  work(4 * costs.analog_write);
  CanBus& bus = can_buses[number];
  if (!bus.frame_time) {
    warn("A CAN controller sends nothing until it has begun and has a baud rate.");
    return -1;
  }
  // Each frame that waits has its answer.
  uint32_t ahead = max(bus.free_at - now, Nanos(0)) / (2 * bus.frame_time);
  if (room && ahead >= room) {
    warn("The sketch writes CAN frames faster than the bus carries them, so some are lost.");
    return -1;
  }
  Nanos gone_at = bus.free_at = max(bus.free_at, now) + bus.frame_time;
  overhear_frame(Traffic::can_out, bus, frame, gone_at);

  asking = &bus;
  bool is_taken = false;
  for (Part* part = parts; part; part = part->next) is_taken |= part->can_frame(frame);
  static bool is_noted[CAN_IDS];
  note_once(is_noted[frame.id % CAN_IDS], Topic::can, frame.id, is_taken);
  if (bus.is_listening) schedule_interrupt();
  if (!room) work(gone_at - now);
  return ahead;
}

void can_reply(const CanFrame& frame) {
  CanBus& bus = *asking;
  bus.free_at += bus.frame_time;
  if (!bus.replies.room()) bus.replies.count--;  // a mailbox keeps the newest frame
  bus.replies.push({frame, bus.free_at + THINKING});
  overhear_frame(Traffic::can_in, bus, frame, bus.free_at + THINKING);
}

bool can_receive(uint8_t number, CanFrame& frame) {
  auto& replies = can_buses[number].replies;
  idle(costs.clock, replies.count ? 16 * MICROSECOND : MILLISECOND);
  if (!replies.count || replies[0].arrival > now) return false;
  frame = replies.pop().frame;
  return true;
}

}  // namespace kb
