// The MCP2515 CAN controller, with the calls of both Cory Fowler's library and Seeed's.
#pragma once

#include <Arduino.h>

typedef uint8_t INT8U;
typedef unsigned long INT32U;

enum { CAN_OK, CAN_FAILINIT, CAN_FAILTX, CAN_MSGAVAIL, CAN_NOMSG, CAN_CTRLERROR, CAN_FAIL = 0xFF };
enum { MCP_STDEXT, MCP_STD, MCP_EXT, MCP_ANY };
enum { MCP_NORMAL = 0, MCP_SLEEP = 0x20, MCP_LOOPBACK = 0x40, MCP_LISTENONLY = 0x60 };
enum { MCP_20MHZ, MCP_16MHZ, MCP_8MHZ, MCP_16MHz = MCP_16MHZ, MCP_8MHz };
enum { CAN_100KBPS = 9, CAN_125KBPS, CAN_200KBPS, CAN_250KBPS, CAN_500KBPS, CAN_1000KBPS };

class MCP_CAN {
 public:
  MCP_CAN(uint8_t) {}

  uint8_t begin(uint8_t, uint8_t = 0, uint8_t = 0) { return CAN_OK; }
  uint8_t setMode(uint8_t) { return CAN_OK; }
  uint8_t init_Mask(uint8_t, unsigned long, unsigned long = 0) { return CAN_OK; }
  uint8_t init_Filt(uint8_t, unsigned long, unsigned long = 0) { return CAN_OK; }
  uint8_t checkError() { return CAN_OK; }

  uint8_t sendMsgBuf(unsigned long id, uint8_t length, const uint8_t* bytes) {
    kb::CanFrame frame = {uint32_t(id), uint8_t(length < 8 ? length : 8), {}};
    memcpy(frame.data, bytes, frame.length);
    kb::can_send(frame);
    return CAN_OK;
  }
  uint8_t sendMsgBuf(unsigned long id, uint8_t, uint8_t length, const uint8_t* bytes) {
    return sendMsgBuf(id, length, bytes);
  }

  uint8_t checkReceive() { return kb::can_available() ? CAN_MSGAVAIL : CAN_NOMSG; }
  unsigned long getCanId() { return last_.id; }
  uint8_t readMsgBuf(uint8_t* length, uint8_t* bytes) {
    if (!kb::can_receive(last_)) return CAN_NOMSG;
    memcpy(bytes, last_.data, *length = last_.length);
    return CAN_OK;
  }
  uint8_t readMsgBuf(unsigned long* id, uint8_t* length, uint8_t* bytes) {
    uint8_t status = readMsgBuf(length, bytes);
    if (status == CAN_OK) *id = last_.id;
    return status;
  }
  uint8_t readMsgBufID(unsigned long* id, uint8_t* length, uint8_t* bytes) {
    return readMsgBuf(id, length, bytes);
  }

 private:
  kb::CanFrame last_ = {};
};
