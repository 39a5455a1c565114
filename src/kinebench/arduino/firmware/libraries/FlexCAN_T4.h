// The Teensy's CAN controllers. All share one bus, and no filter drops a frame.
#pragma once

#include <Arduino.h>

#include "parts/ignored.h"

enum CAN_DEV_TABLE { CAN0, CAN1, CAN2, CAN3 };
enum FLEXCAN_RXQUEUE_TABLE {
  RX_SIZE_2 = 2, RX_SIZE_4 = 4, RX_SIZE_8 = 8, RX_SIZE_16 = 16, RX_SIZE_32 = 32, RX_SIZE_64 = 64,
  RX_SIZE_128 = 128, RX_SIZE_256 = 256, RX_SIZE_512 = 512, RX_SIZE_1024 = 1024,
};
enum FLEXCAN_TXQUEUE_TABLE {
  TX_SIZE_2 = 2, TX_SIZE_4 = 4, TX_SIZE_8 = 8, TX_SIZE_16 = 16, TX_SIZE_32 = 32, TX_SIZE_64 = 64,
  TX_SIZE_128 = 128, TX_SIZE_256 = 256, TX_SIZE_512 = 512, TX_SIZE_1024 = 1024,
};
enum FLEXCAN_MAILBOX {
  MB0, MB1, MB2, MB3, MB4, MB5, MB6, MB7, MB8, MB9, MB10, MB11, MB12, MB13, MB14, MB15, FIFO = 99,
};
enum FLEXCAN_RXTX { TX, RX, LISTEN_ONLY };
enum FLEXCAN_IDE { NONE, EXT, RTR, STD, INACTIVE };
enum FLEXCAN_FLTEN { ACCEPT_ALL, REJECT_ALL };
enum FLEXCAN_PINS { ALT, DEF };

struct CAN_message_t {
  uint32_t id = 0;
  uint16_t timestamp = 0;
  uint8_t idhit = 0;
  struct {
    bool extended = false, remote = false, overrun = false, reserved = false;
  } flags;
  uint8_t len = 8;
  uint8_t buf[8] = {};
  int8_t mb = 0;
  uint8_t bus = 0;
  bool seq = false;
};

class FlexCAN_T4_Base {
 public:
  using Handler = void (*)(const CAN_message_t&);

  int write(const CAN_message_t& message) {
    kb::CanFrame frame = {message.id, message.len, {}};
    memcpy(frame.data, message.buf, sizeof frame.data);
    kb::can_send(frame);
    return 1;
  }
  int write(FLEXCAN_MAILBOX, const CAN_message_t& message) { return write(message); }

  int read(CAN_message_t& message) {
    kb::CanFrame frame;
    if (!kb::can_receive(frame)) return 0;
    message.id = frame.id;
    message.len = frame.length;
    memcpy(message.buf, frame.data, sizeof message.buf);
    return 1;
  }

  // Frames reach the handler in events(), not in an interrupt.
  void onReceive(Handler handler) { handler_ = handler; }
  void onReceive(FLEXCAN_MAILBOX, Handler handler) { onReceive(handler); }
  uint64_t events() {
    for (CAN_message_t message; handler_ && read(message);) handler_(message);
    return 0;
  }

  static inline kb::Ignored begin, setBaudRate, setMaxMB, setMB, setTX, setRX, enableFIFO,
      enableFIFOInterrupt, distribute, enableMBInterrupt, enableMBInterrupts, mailboxStatus,
      setMBFilter, setMBFilterRange, setFIFOFilter, setFIFOFilterRange, enhanceFilter;

 private:
  Handler handler_ = nullptr;
};

template <CAN_DEV_TABLE, FLEXCAN_RXQUEUE_TABLE = RX_SIZE_16, FLEXCAN_TXQUEUE_TABLE = TX_SIZE_16>
class FlexCAN_T4 : public FlexCAN_T4_Base {};
