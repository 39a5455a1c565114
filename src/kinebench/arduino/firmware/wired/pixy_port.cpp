// A Pixy2's serial port, or else its SPI and I²C, for a team's own copy of the library.
#include "board/link.h"
#include "board/parts.h"
#include "kb/calls.h"
#include "kb/serial.h"

namespace kb {

namespace {

// A request is two bytes of sync, a type, a length and the data. An answer has a checksum too.
class PixyPort : public Part {
 public:
  explicit PixyPort(Values values) {
    port_ = values.whole("rx") < 0 ? values.whole("serial") : software_port(values.whole("rx"));
    if (port_ >= 0) listen_to_port(port_);
    if (port_ < 0) answer_at(ADDRESS);
  }

  int spi_transfer(uint8_t value) override {
    if (port_ >= 0) return -1;
    int answer = next_reply(-1);
    serial_byte(value);
    return answer;
  }

  void i2c_write(const uint8_t* data, int length) override {
    for (int i = 0; i < length; i++) serial_byte(data[i]);
  }

  int i2c_read(uint8_t* data, int length) override {
    for (int i = 0; i < length; i++) data[i] = next_reply(0);
    return length;
  }

  void serial_byte(uint8_t value) override {
    request_[length_++] = value;
    if (length_ <= 2 && value != (length_ == 1 ? 0xAE : 0xC1)) length_ = 0;
    if (length_ < HEADER || length_ < HEADER + request_[3]) return;
    length_ = 0;
    obey(request_[2], request_ + HEADER);
  }

 private:
  enum Type : uint8_t {
    RESULT = 0x01,
    PROGRAM,
    REFUSAL,
    RESOLUTION = 0x0C,
    VERSION = 0x0E,
    SERVOS = 0x12,
    RATE = 0x18,
    BLOCKS = 0x20,
    LINES = 0x30  // and all that follow are for other programs than coloured blocks
  };
  enum : int8_t { FAILED = -1, BUSY = -2 };
  static constexpr int ADDRESS = 0x54, HEADER = 4, FRAMES = 60, SIGNATURES = 7;

  struct Block {
    CameraBlock seen;
    int16_t angle;
    uint8_t index, age;
  };
  static_assert(sizeof(Block) == 14);

  void obey(uint8_t type, const uint8_t* data) {
    const uint16_t size[] = {316, 208}, version[8] = {0x2200, 3};
    const int32_t result = type == RATE ? FRAMES : type == PROGRAM;
    if (type == SERVOS) aim_camera(data[0] | data[1] << 8, data[2] | data[3] << 8);
    if (type == BLOCKS) return send_blocks(data[0], data[1]);
    if (type == RESOLUTION) return send(type + 1, size, sizeof size);
    if (type == VERSION) return send(type + 1, version, sizeof version);
    if (type < LINES) return send(RESULT, &result, sizeof result);
    warn("A Pixy2 gives only coloured blocks here.");
    refuse(FAILED);
  }

  // The camera gives each frame only once.
  void send_blocks(uint8_t signatures, uint8_t most) {
    int64_t frame = now * FRAMES / SECOND;
    if (frame == frame_) return refuse(BUSY);
    frame_ = frame;
    CameraBlock seen[3];
    Block blocks[3];
    uint8_t ages[SIGNATURES] = {};
    int count = 0;
    for (int i = 0, all = camera_blocks(seen); i < all; i++) {
      uint8_t kind = (seen[i].signature - 1u) % SIGNATURES;
      ages[kind] = ages_[kind] + (ages_[kind] < 255);
      if (signatures >> kind & 1 && count < most) blocks[count++] = {seen[i], 0, kind, ages[kind]};
    }
    memcpy(ages_, ages, sizeof ages_);
    send(BLOCKS + 1, blocks, count * sizeof(Block));
  }

  void refuse(int8_t reason) { send(REFUSAL, &reason, 1); }

  void send(uint8_t type, const void* data, uint8_t length) {
    auto bytes = static_cast<const uint8_t*>(data);
    uint16_t sum = 0;
    for (int i = 0; i < length; i++) sum += bytes[i];
    const uint8_t header[] = {0xAF, 0xC1, type, length, uint8_t(sum), uint8_t(sum >> 8)};
    memcpy(reply_, header, sizeof header);
    memcpy(reply_ + sizeof header, bytes, length);
    reply_length_ = sizeof header + length;
    replied_ = 0;
    if (port_ >= 0) receive_serial(port_, reply_, reply_length_);
  }

  int next_reply(int idle) { return replied_ < reply_length_ ? reply_[replied_++] : idle; }

  int port_, length_ = 0, reply_length_ = 0, replied_ = 0;
  int64_t frame_ = -1;
  uint8_t request_[HEADER + 255], reply_[64], ages_[SIGNATURES] = {};
};

WIRING(pixy_port, make<PixyPort>);

}  // namespace

}  // namespace kb
