// The other boards that this one is wired to. Each runs in a module of its own, on its own clock.
//
// What a board does to a link, it sends as a letter with its time. Before a board looks at a link,
// it lets its peer catch up, so that no letter comes too late. The host carries the letters, and
// runs the board that another waits for: see runtime/turns.py.
#pragma once

#include "board/parts.h"

namespace kb {

enum class LinkKind : uint8_t { serial, pins, i2c, spi, count };

// Each kind of link gives the last three fields its own meaning.
struct Letter {
  Nanos time;
  LinkKind link;
  uint8_t subject;
  uint16_t number;
  float value;
};

// Two boards that watch each other would take turns at every instruction. So each may run this far
// past a peer that is waiting for it.
constexpr Nanos SLACK = 50 * MICROSECOND;

// A mailbox holds two steps' worth of these, and a transfer on a bus.
constexpr int BYTES_IN_A_STEP = 2048, EDGES_IN_A_STEP = 1024;

class PeerLink;
struct Mailbox;

class Peer : public Part {
 public:
  explicit Peer(Values values);
  void begin_step() override { collect(); }
  void end_step() override { publish(false); }

  void send(const Letter& letter);

  // Lets the peer run. No time passes on this board.
  void hand_over();

  // All that the peer does before this time is known.
  Nanos horizon(Nanos slack) const;
  bool is_behind(Nanos time, Nanos slack) const;

  // Lets the peer run until it is past `time`, and gives the horizon.
  Nanos await(Nanos time, Nanos slack);

  char name[64] = {};
  float volts;
  PeerLink* links[int(LinkKind::count)] = {};

 private:
  void publish(bool is_waiting);
  void collect();

  int index_;
  Mailbox &out_, &in_;
};

// This board's end of a link to the peer that was wired last.
class PeerLink : public Part {
 public:
  explicit PeerLink(LinkKind kind);
  virtual void receive(const Letter& letter) = 0;

  Peer& peer;

 protected:
  void send(Nanos time, uint8_t subject, uint16_t number = 0, float value = 0) {
    peer.send({time, kind_, subject, number, value});
  }

 private:
  LinkKind kind_;
};

// An end of I²C or SPI. A slave must answer at once, so it never runs past its master's clock.
class BusLink : public PeerLink {
 public:
  BusLink(LinkKind kind, Nanos slack);
  void receive(const Letter& letter) override;

  // Takes up a request that is due, and gives the time at which to look again.
  virtual Nanos follow();

  bool is_slave() const { return is_slave_; }
  void set_slave(bool is_slave);

  BusLink* next_bus;

 protected:
  enum Subject : uint8_t { JOINED, LEFT, REPLY, REQUEST, DATA };

  // The master's end. `await_reply` lets time pass, and is false if the deadline comes first.
  bool is_peer_slave();
  void ask(uint16_t number, float value);
  bool await_reply(Nanos deadline);
  Letter reply_ = {};

  // The slave's end. Each request gets one reply.
  virtual void take_up_request() = 0;
  void reply(uint16_t number);
  Letter request_ = {};
  bool is_slave_ = false;

 private:
  Nanos slack_, peer_is_slave_since_ = NEVER;
  int unanswered_ = 0;  // of this board's requests, as one that timed out is still answered
  int requests_ = 0;    // of the peer's that wait for their reply
  bool is_taken_up_ = false;
};

extern BusLink* bus_links;

inline bool has_master() {
  BusLink* each = bus_links;
  while (each && !each->is_slave()) each = each->next_bus;
  return each;
}

// Keeps a slave behind its master, and gives the time at which to call this again.
inline Nanos follow_masters() {
  Nanos first = NEVER;
  for (BusLink* each = bus_links; each; each = each->next_bus) {
    if (Nanos time = each->follow(); time < first) first = time;
  }
  return first;
}

}  // namespace kb
