// I²C, SPI and CAN, each with the time that its bits take.
#include "SPI.h"
#include "Wire.h"
#include "kb/parts.h"
#include "kb/queue.h"

namespace kb {

namespace {

constexpr int ADDRESSES = 128, CAN_IDS = 2048;
enum I2cStatus { SUCCESS = 0, NO_ACKNOWLEDGE = 2, OTHER_ERROR = 4 };

// The command's own frame, and then the longest that an MF4015 may take to answer.
constexpr Nanos REPLY_DELAY = (125 + 250) * MICROSECOND;

struct Reply {
  CanFrame frame;
  Nanos arrival;
};

Part* chips[ADDRESSES];
Queue<Reply, 16> replies;

// Null if nothing answers.
Part* chip_at(int address, int bytes_written) {
  static bool is_noted[ADDRESSES];
  Part* chip = chips[address %= ADDRESSES];
  note_once(is_noted[address], Topic::address, address, chip != nullptr);
  return chip && chip->acknowledges(bytes_written) ? chip : nullptr;
}

void warn_of_cut() {
  warn(String("Wire carries ") + KB_I2C_BUFFER +
       " bytes at a time on this board. The rest is lost.");
}

}  // namespace

void Part::answer_at(int address) { chips[address] = this; }

void RegisterChip::i2c_write(const uint8_t* data, int length) {
  if (length) pointer_ = data[0];
  for (int i = 1; i < length; i++) store(pointer_++, data[i]);
}

int RegisterChip::i2c_read(uint8_t* data, int length) {
  refresh(pointer_);
  for (int i = 0; i < length; i++) data[i] = registers_[pointer_++];
  return length;
}

void can_send(const CanFrame& frame) {
  // The controller sends by itself, so the sketch spends only the time to load it.
  work(4 * costs.analog_write);
  bool is_taken = false;
  for (Part* part = parts; part; part = part->next) is_taken |= part->can_frame(frame);
  static bool is_noted[CAN_IDS];
  note_once(is_noted[frame.id % CAN_IDS], Topic::can, frame.id, is_taken);
}

void can_reply(const CanFrame& frame) {
  if (replies.room()) replies.push({frame, now + REPLY_DELAY});
}

int can_available() {
  idle(costs.clock, replies.count ? 16 * MICROSECOND : MILLISECOND);
  unsigned arrived = 0;
  while (arrived < replies.count && replies[arrived].arrival <= now) arrived++;
  return arrived;
}

bool can_receive(CanFrame& frame) {
  if (!can_available()) return false;
  frame = replies.pop().frame;
  return true;
}

}  // namespace kb

using namespace kb;

bool TwoWire::setClock(uint32_t frequency) {
  bit_ns_ = SECOND / constrain(frequency, 1000, 5000000);
  return true;
}

// A start, the address, nine bits for each byte and a stop.
void TwoWire::spend_bytes(int count) { work(Nanos(bit_ns_) * (11 + 9 * count)); }

void TwoWire::beginTransmission(int address) {
  address_ = address;
  queued_ = 0;
}

size_t TwoWire::write(uint8_t value) {
  if (queued_ == sizeof out_) return warn_of_cut(), 0;
  out_[queued_++] = value;
  return 1;
}

uint8_t TwoWire::endTransmission(bool) {
  Part* chip = chip_at(address_, queued_);
  spend_bytes(chip ? queued_ : 0);
  if (chip) chip->i2c_write(out_, queued_);
  // An RP2040 tells why only if there was nothing to write.
  I2cStatus failure = FAMILY == Family::rp2040 && queued_ ? OTHER_ERROR : NO_ACKNOWLEDGE;
  queued_ = 0;
  return chip ? SUCCESS : failure;
}

uint8_t TwoWire::requestFrom(int address, int count, int) {
  Part* chip = chip_at(uint8_t(address), 0);
  if (count > int(sizeof in_)) warn_of_cut();
  taken_ = 0;
  received_ = chip ? chip->i2c_read(in_, constrain(count, 0, int(sizeof in_))) : 0;
  spend_bytes(received_);
  return received_;
}

uint8_t TwoWire::requestFrom(int address, int count, uint32_t first, uint8_t size, uint8_t) {
  beginTransmission(address);
  while (size--) write(uint8_t(first >> 8 * size));
  endTransmission();
  return requestFrom(address, count);
}

int TwoWire::available() {
  if (taken_ == received_) idle(costs.clock, MILLISECOND);
  return received_ - taken_;
}

uint8_t SPIClass::transfer(uint8_t value) {
  work(8 * SECOND / clock_ + costs.block);
  static bool is_noted;
  note_once(is_noted, Topic::spi);
  for (Part* part = parts; part; part = part->next) {
    if (int answer = part->spi_transfer(value); answer >= 0) return answer;
  }
  return 0;
}

TwoWire Wire EARLY, Wire1 EARLY, Wire2 EARLY;
SPIClass SPI, SPI1, SPI2;
