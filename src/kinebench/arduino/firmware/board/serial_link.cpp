// What is at the other end of a serial port: a helper board, or a device in Python.
#include "board/serial_port.h"
#include "board/tap.h"
#include "kb/calls.h"

namespace kb {

namespace {

constexpr unsigned LONGEST_BACKLOG = 4096;

void arrive(Port& port, const Frame& frame) {
  port.input->line.carry(frame);
  overhear(Traffic::serial_in, port.number, frame.start, frame.end(), frame.data);
}

void wire_own_port(Values values) { wired_port(values.whole("port")); }

WIRING(own_port, wire_own_port);
WIRING(peer_port, make<SerialLink>);

}  // namespace

SerialLink::SerialLink(Values values)
    : PeerLink(LinkKind::serial), port_(wired_port(values.whole("port"))) {
  port_.link = this;
}

// Bytes arrive whether the sketch looks or not.
void SerialLink::begin_step() {
  sent_in_step_ = 0;
  if (port_.input->line.count() > BYTES_IN_A_STEP / 4) port_.receive();
}

void SerialLink::receive(const Letter& letter) {
  if (letter.subject == BAUD) {
    its_baud = letter.value;
    return;
  }
  first_unanswered_ = NEVER;
  Framing framing = {letter.value, uint8_t(letter.number >> 8)};
  arrive(port_, {letter.time, framing, uint8_t(letter.number)});
}

void SerialLink::send_frame(const Frame& frame) {
  send(frame.start, FRAME, frame.framing.format << 8 | frame.data, frame.framing.bit_ns);
  first_unanswered_ = min(first_unanswered_, now);
  last_sent_ = now;
  sent_in_step_++;
}

void SerialLink::await_bytes() {
  Nanos duration = port_.sampling_time;
  if (is_talking_alone() || port_.input->line.busy_until() > now - duration) return;
  peer.await(now - duration, max(Nanos(0), SLACK - duration));
}

// A device in Python speaks at whatever speed the sketch has chosen.
void receive_serial(int number, const uint8_t* data, int length) {
  Port& port = wired_port(number);
  if (!port.is_open) return;
  port.receive();
  Line& line = port.input->line;
  if (line.count() + length > LONGEST_BACKLOG) {
    return warn(
        "A device sends more than its serial port's baud rate can carry. Raise its `every`.");
  }
  Framing framing = port.framing;
  framing.format &= ~KB_TX_INVERTED;
  if (framing.format & KB_RX_INVERTED) framing.format |= KB_TX_INVERTED;
  while (length--) arrive(port, {max(now, line.busy_until()), framing, *data++});
}

}  // namespace kb
