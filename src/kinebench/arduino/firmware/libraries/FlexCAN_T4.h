// The Teensy's CAN controllers. A frame lands in the FIFO or in a mailbox. From there an interrupt
// takes it to the handlers, if that is enabled, and else it waits for read().
#pragma once

#include <Arduino.h>

#include "parts/ignored.h"

enum CAN_DEV_TABLE { CAN0, CAN1, CAN2, CAN3 };
enum FLEXCAN_RXQUEUE_TABLE {
  RX_SIZE_2 = 2,
  RX_SIZE_4 = 4,
  RX_SIZE_8 = 8,
  RX_SIZE_16 = 16,
  RX_SIZE_32 = 32,
  RX_SIZE_64 = 64,
  RX_SIZE_128 = 128,
  RX_SIZE_256 = 256,
  RX_SIZE_512 = 512,
  RX_SIZE_1024 = 1024,
};
enum FLEXCAN_TXQUEUE_TABLE {
  TX_SIZE_2 = 2,
  TX_SIZE_4 = 4,
  TX_SIZE_8 = 8,
  TX_SIZE_16 = 16,
  TX_SIZE_32 = 32,
  TX_SIZE_64 = 64,
  TX_SIZE_128 = 128,
  TX_SIZE_256 = 256,
  TX_SIZE_512 = 512,
  TX_SIZE_1024 = 1024,
};
enum FLEXCAN_MAILBOX {
  MB0,
  MB1,
  MB2,
  MB3,
  MB4,
  MB5,
  MB6,
  MB7,
  MB8,
  MB9,
  MB10,
  MB11,
  MB12,
  MB13,
  MB14,
  MB15,
  MB16,
  MB17,
  MB18,
  MB19,
  MB20,
  MB21,
  MB22,
  MB23,
  MB24,
  MB25,
  MB26,
  MB27,
  MB28,
  MB29,
  MB30,
  MB31,
  FIFO = 99,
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

  void begin() { enableFIFO(false); }
  void setBaudRate(uint32_t bits_a_second = 1000000, FLEXCAN_RXTX = TX) {
    kb::can_begin(bus_, bits_a_second, interrupt_);
  }
  void setRX(FLEXCAN_PINS pin = DEF) { rx_pin_ = bus_ == CAN1 && pin == ALT ? 13 : -1; }
  void setTX(FLEXCAN_PINS pin = DEF) { tx_pin_ = bus_ == CAN1 && pin == ALT ? 11 : -1; }
  void setMaxMB(uint8_t count) {
    mailboxes_ = kb::constrained(count, 1, 64);
    enableFIFO(has_fifo_);
  }

  // This sets the mailboxes up afresh. With no FIFO, a quarter of them take standard frames.
  void enableFIFO(bool is_on = true) {
    has_fifo_ = is_on;
    for (uint8_t n = 0; n <= boxes; n++) {
      boxes_[n].receives = n == boxes ? is_on : !is_on && n < mailboxes_ / 4;
      boxes_[n].interrupts = false;
    }
  }
  void disableFIFO() { enableFIFO(false); }
  bool setMB(FLEXCAN_MAILBOX n, FLEXCAN_RXTX way, FLEXCAN_IDE kind = STD) {
    box(n).receives = way == RX && kind != EXT;
    return true;
  }
  void enableFIFOInterrupt(bool is_on = true) { enableMBInterrupt(FIFO, is_on); }
  void enableMBInterrupt(FLEXCAN_MAILBOX n, bool is_on = true) {
    box(n).interrupts = is_on;
    kb::can_listen(bus_);
  }
  void enableMBInterrupts(bool is_on = true) {
    for (uint8_t n = 0; n < boxes; n++) enableMBInterrupt(FLEXCAN_MAILBOX(n), is_on);
  }

  void setMBFilter(FLEXCAN_FLTEN all) {
    for (uint8_t n = 0; n < boxes; n++) setMBFilter(FLEXCAN_MAILBOX(n), all);
  }
  void setMBFilter(FLEXCAN_MAILBOX n, FLEXCAN_FLTEN all) {
    memset(box(n).rejected, all == REJECT_ALL ? 0xFF : 0, sizeof(Box::rejected));
  }
  template <class... More>
  bool setMBFilter(FLEXCAN_MAILBOX n, uint32_t id, More... more) {
    setMBFilter(n, REJECT_ALL);
    accept(n, id, id);
    (accept(n, more, more), ...);
    return true;
  }
  bool setMBFilterRange(FLEXCAN_MAILBOX n, uint32_t first, uint32_t last) {
    setMBFilter(n, REJECT_ALL);
    return accept(n, first, last);
  }
  void setFIFOFilter(FLEXCAN_FLTEN all) { setMBFilter(FIFO, all); }
  bool setFIFOFilter(uint8_t, uint32_t id, FLEXCAN_IDE, FLEXCAN_IDE = NONE) {
    return accept(FIFO, id, id);
  }
  bool setFIFOFilter(uint8_t, uint32_t id, uint32_t other, FLEXCAN_IDE, FLEXCAN_IDE = NONE) {
    return accept(FIFO, id, id) && accept(FIFO, other, other);
  }
  bool setFIFOFilterRange(uint8_t, uint32_t first, uint32_t last, FLEXCAN_IDE, FLEXCAN_IDE = NONE) {
    return accept(FIFO, first, last);
  }

  // 1 is a free mailbox, −1 a place in the queue, and 0 no room.
  int write(const CAN_message_t& message) {
    if (!has_pins_) kb::claim_pins(kb::Peripheral::can, bus_ - CAN1, rx_pin_, tx_pin_);
    has_pins_ = true;
    uint8_t senders = has_fifo_ ? max(mailboxes_ - 8, 1) : mailboxes_ / 2;
    kb::CanFrame frame = {message.id, message.len, {}};
    memcpy(frame.data, message.buf, sizeof frame.data);
    int32_t ahead = kb::can_send(bus_, frame, senders + send_queue_);
    return ahead < 0 ? 0 : ahead < senders ? 1 : -1;
  }
  int write(FLEXCAN_MAILBOX, const CAN_message_t& message) { return write(message); }

  int read(CAN_message_t& message) {
    collect();
    if (!waiting_count_) return 0;
    message = waiting_[0];
    box(message.mb).held--;
    memmove(waiting_, waiting_ + 1, --waiting_count_ * sizeof message);
    return 1;
  }
  int readFIFO(CAN_message_t& message) { return read(message); }
  int readMB(CAN_message_t& message) { return read(message); }

  void onReceive(Handler handler) { handler_ = handler; }
  void onReceive(FLEXCAN_MAILBOX n, Handler handler) { box(n).handler = handler; }

  // From the first call on, the interrupt only queues a frame, and each call handles one.
  uint64_t events() {
    uses_events_ = true;
    collect();
    if (!queued_) return 0;
    noInterrupts();
    CAN_message_t message = queue_[oldest_];
    oldest_ = (oldest_ + 1) % queue_size_;
    queued_--;
    interrupts();
    handle(message);
    return uint64_t(queued_) << 12;
  }
  uint32_t getRXQueueCount() { return queued_; }

  static inline kb::Ignored distribute, mailboxStatus, enhanceFilter;

 protected:
  FlexCAN_T4_Base(uint8_t bus, void (*interrupt)(), uint16_t receive_queue, uint16_t send_queue)
      : bus_(bus),
        interrupt_(interrupt),
        queue_(new CAN_message_t[receive_queue]),
        queue_size_(receive_queue),
        send_queue_(send_queue) {}

  void collect() {
    for (kb::CanFrame frame; kb::can_receive(bus_, frame);) {
      CAN_message_t message;
      message.id = frame.id;
      message.len = frame.length;
      message.bus = bus_;
      memcpy(message.buf, frame.data, sizeof message.buf);
      if (place(message)) deliver(message);
    }
  }

 private:
  static constexpr uint8_t boxes = 32, fifo_depth = 6;

  // Only the motors send, so a filter need know no identifiers but theirs.
  static constexpr uint32_t first_id = 0x140, last_id = 0x160;

  struct Box {
    Handler handler;
    bool receives, interrupts;
    uint8_t held, rejected[(last_id - first_id) / 8 + 1];
  };

  Box& box(uint8_t n) { return boxes_[n < boxes ? n : boxes]; }

  bool accept(FLEXCAN_MAILBOX n, uint32_t first, uint32_t last) {
    for (uint32_t id = first < first_id ? first_id : first; id <= last && id <= last_id; id++) {
      bitClear(box(n).rejected[(id - first_id) / 8], id % 8);
    }
    return true;
  }

  // Chooses the first place that takes the frame and has room. A full FIFO drops the frame, and
  // with every mailbox full, it replaces what the last one holds.
  bool place(CAN_message_t& message) {
    int8_t full = -1;
    for (uint8_t i = 0; i <= boxes; i++) {
      Box& each = box(message.mb = i ? i - 1 : FIFO);
      uint8_t bit = message.id - first_id;
      if (!each.receives || bitRead(each.rejected[bit / 8], bit % 8)) continue;
      if (each.held < (i ? 1 : fifo_depth)) return true;
      if (i) full = message.mb;
    }
    for (uint8_t i = 0; i < waiting_count_; i++) {
      if (waiting_[i].mb != full) continue;
      waiting_[i] = message;
      waiting_[i].mb = full;
      waiting_[i].flags.overrun = true;
    }
    return false;
  }

  void deliver(const CAN_message_t& message) {
    Box& place = box(message.mb);
    if (!place.interrupts) {
      if (handler_ || place.handler) {
        kb::warn(
            PSTR("FlexCAN's handlers run only for what an interrupt has received. Call "
                 "enableMBInterrupts(), or enableFIFO() and then enableFIFOInterrupt()."));
      }
      place.held++;
      waiting_[waiting_count_++] = message;
    } else if (uses_events_) {
      queue_[(oldest_ + queued_) % queue_size_] = message;
      if (queued_ < queue_size_)
        queued_++;
      else
        oldest_ = (oldest_ + 1) % queue_size_;
    } else {
      handle(message);
    }
  }

  void handle(const CAN_message_t& message) {
    if (Handler own = box(message.mb).handler) own(message);
    if (handler_) handler_(message);
  }

  uint8_t bus_, mailboxes_ = 16, waiting_count_ = 0;
  int8_t rx_pin_ = -1, tx_pin_ = -1;
  bool has_pins_ = false, has_fifo_ = false, uses_events_ = false;
  void (*interrupt_)();
  Handler handler_ = nullptr;
  Box boxes_[boxes + 1] = {};  // the last is the FIFO
  CAN_message_t waiting_[boxes + fifo_depth], *queue_;
  uint16_t queue_size_, send_queue_, oldest_ = 0, queued_ = 0;
};

template <CAN_DEV_TABLE bus, FLEXCAN_RXQUEUE_TABLE receive_queue = RX_SIZE_16,
          FLEXCAN_TXQUEUE_TABLE send_queue = TX_SIZE_16>
class FlexCAN_T4 : public FlexCAN_T4_Base {
 public:
  FlexCAN_T4() : FlexCAN_T4_Base(bus, [] { only_->collect(); }, receive_queue, send_queue) {
    only_ = this;
  }

 private:
  static inline FlexCAN_T4* only_;
};
