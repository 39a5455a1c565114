// Compasses on I²C. Each lies flat with x forward, and north is where the robot starts facing.
#include "board/parts.h"
#include "kb/calls.h"

namespace kb {

namespace {

// Clockwise, in so many parts of a turn.
uint16_t heading_in(int parts) {
  return (lroundf(-motion().yaw * parts / 360) % parts + parts) % parts;
}

void put_big_endian(uint8_t* place, uint16_t value) {
  place[0] = highByte(value);
  place[1] = lowByte(value);
}

// QST's QMC5883L. Its numbers are little-endian.
class Qmc5883l : public RegisterChip {
 public:
  explicit Qmc5883l(Values values) : RegisterChip(values) {
    values.list("centre", centre_);
    registers_[IDENTITY] = 0xFF;
  }

 private:
  enum Register { STATUS = 0x06, CONTROL = 0x09, RESET = 0x0A, SET_PERIOD = 0x0B, IDENTITY = 0x0D };
  enum { IS_READY = 1, MEASURES = 1, WIDE_RANGE = 0x10, RESETS = 0x80 };
  static constexpr int HERTZ[] = {10, 50, 100, 200};

  Nanos period() const { return SECOND / HERTZ[registers_[CONTROL] >> 2 & 3]; }

  void store(uint8_t address, uint8_t value) override {
    if (address == RESET && value & RESETS) memset(registers_, 0, IDENTITY);
    if (address == CONTROL || address == SET_PERIOD) registers_[address] = value;
    if (address == CONTROL) due_ = now + period();
  }

  // Reading the field clears the status.
  void refresh(uint8_t first) override {
    if ((registers_[CONTROL] & 3) != MEASURES) {
      if (first < STATUS)
        warn("The QMC5883L stands by, and measures only once 0x09 has bit 0 set.");
    } else if (now >= due_) {
      due_ += period() * ((now - due_) / period() + 1);
      measure();
    }
    if (first < STATUS) registers_[STATUS] = 0;
  }

  void measure() {
    float per_microtesla = registers_[CONTROL] & WIDE_RANGE ? 30 : 120;
    Triple field = motion().magnetic_field();
    int16_t values[] = {counts(centre_[0] + field.x * per_microtesla),
                        counts(centre_[1] + field.y * per_microtesla),
                        counts(centre_[2] + field.z * per_microtesla)};
    memcpy(registers_, values, sizeof values);
    registers_[STATUS] = IS_READY;
  }

  float centre_[3] = {};
  Nanos due_ = 0;
};

// HiTechnic's compass for Lego's NXT: whole degrees, clockwise, 100 times a second.
class HitechnicCompass : public RegisterChip {
 public:
  explicit HitechnicCompass(Values values) : RegisterChip(values) {
    memcpy(registers_ + 8, "HiTechncCompass ", 16);
  }

 private:
  enum Register { MODE = 0x41, HALF_HEADING = 0x42, ODD_DEGREE = 0x43, HEADING = 0x44 };
  static constexpr Nanos PERIOD = 10 * MILLISECOND;

  void store(uint8_t address, uint8_t value) override {
    if (address == MODE) registers_[MODE] = value;
  }

  void refresh(uint8_t) override {
    if (now < due_) return;
    due_ = now - now % PERIOD + PERIOD;
    uint16_t heading = heading_in(360);
    registers_[HALF_HEADING] = heading / 2;
    registers_[ODD_DEGREE] = heading % 2;
    memcpy(registers_ + HEADING, &heading, sizeof heading);
  }

  Nanos due_ = 0;
};

// Honeywell's HMC5883L. It gives x, z and y, and then starts at x again.
class Hmc5883l : public RegisterChip {
 public:
  explicit Hmc5883l(Values values) : RegisterChip(values) {
    values.list("centre", centre_);
    memcpy(registers_, "\x10\x20\x01", 3);
    memcpy(registers_ + STATUS, "\x01H43", 4);
  }

  int i2c_read(uint8_t* data, int length) override {
    RegisterChip::i2c_read(data, length);
    if (pointer_ == STATUS) pointer_ = DATA;
    return length;
  }

 private:
  enum Register { GAIN = 1, MODE = 2, DATA = 3, STATUS = 9 };
  static constexpr int PER_GAUSS[] = {1370, 1090, 820, 660, 440, 390, 330, 230};

  void store(uint8_t address, uint8_t value) override {
    if (address <= MODE) registers_[address] = value;
  }

  void refresh(uint8_t first) override {
    if (first != DATA) return;
    float per_microtesla = PER_GAUSS[registers_[GAIN] >> 5] / 100.0f;
    Triple field = motion().magnetic_field();
    put_big_endian(registers_ + DATA, counts(centre_[0] + field.x * per_microtesla));
    put_big_endian(registers_ + DATA + 2, counts(centre_[2] + field.z * per_microtesla));
    put_big_endian(registers_ + DATA + 4, counts(centre_[1] + field.y * per_microtesla));
  }

  float centre_[3] = {};
};

// Honeywell's HMC6352. Any read gives tenths of a degree.
struct Hmc6352 : RegisterChip {
  using RegisterChip::RegisterChip;
  void refresh(uint8_t) override {
    pointer_ = 0;
    put_big_endian(registers_, heading_in(3600));
  }
};

// Devantech's CMPS03 to CMPS14: a turn in one byte, and tenths of a degree in two.
struct Cmps : RegisterChip {
  enum Register { BYTE_HEADING = 1, HEADING = 2, CALIBRATION = 0x1E };

  explicit Cmps(Values values) : RegisterChip(values) { registers_[CALIBRATION] = 0xFF; }
  void refresh(uint8_t) override {
    registers_[BYTE_HEADING] = heading_in(256);
    put_big_endian(registers_ + HEADING, heading_in(3600));
  }
};

WIRING(hmc5883l, make<Hmc5883l>);
WIRING(hmc6352, make<Hmc6352>);
WIRING(cmps, make<Cmps>);
WIRING(qmc5883l, make<Qmc5883l>);
WIRING(hitechnic, make<HitechnicCompass>);

}  // namespace

}  // namespace kb
