// InvenSense's MPU6050, register by register. It lies flat, with x forward and z up.
#include "board/parts.h"
#include "kb/calls.h"

namespace kb {

namespace {

// The motion processor, for a team's own copy of the library. Its program is kept but never run.
// The larger of InvenSense's two programs gives packets of 28 bytes, and the smaller of 42.
class Dmp {
 public:
  static constexpr Nanos PERIOD = 10 * MILLISECOND;
  enum Event { HAS_PACKET = 0x02, HAS_OVERFLOWED = 0x10 };

  uint8_t read(int address) const { return memory_[address % MEMORY_BYTES]; }
  void write(int address, uint8_t value) {
    memory_[address % MEMORY_BYTES] = value;
    if (address > SMALL_PROGRAM) size_ = 28;
  }

  void catch_up(bool is_running) {
    int64_t fresh = is_running ? now / PERIOD - counted_at_ / PERIOD : 0;
    counted_at_ = now;
    int64_t all = queued + fresh * size_;
    events |= (fresh ? HAS_PACKET : 0) | (all > CAPACITY ? HAS_OVERFLOWED : 0);
    queued = all > CAPACITY ? CAPACITY : all;
  }

  void empty() { queued = taken_ = 0; }

  // A packet tells the present motion, however long it has waited.
  uint8_t next_byte() {
    if (!taken_) fill(motion());
    uint8_t value = packet_[taken_];
    taken_ = (taken_ + 1) % size_;
    queued -= queued > 0;
    return value;
  }

  int queued = 0, events = 0;

 private:
  static constexpr int MEMORY_BYTES = 4096, SMALL_PROGRAM = 2048, CAPACITY = 1024;

  void fill(const Motion& moved) {
    bool is_short = size_ == 28;
    Turn turn(moved.yaw);
    put(0, turn.w * 16384);
    put(12, turn.z * 16384);
    put(is_short ? 26 : 24, moved.turn_rate * (is_short ? 16.4f : 1));
    auto [x, y, z] = moved.acceleration();
    int at = is_short ? 16 : 28;
    float parts[] = {x, y, z};
    for (float part : parts) {
      put(at, part / gravity * (is_short ? 16384 : 8192));
      at += is_short ? 2 : 4;
    }
  }

  void put(int at, float value) {
    packet_[at] = highByte(counts(value));
    packet_[at + 1] = lowByte(counts(value));
  }

  uint8_t memory_[MEMORY_BYTES] = {}, packet_[42] = {};
  int size_ = 42, taken_ = 0;
  Nanos counted_at_ = 0;
};

class Mpu6050 : public RegisterChip {
 public:
  explicit Mpu6050(Values values) : RegisterChip(values), pin_(values.whole("interrupt")) {
    feed(pin_);
    reset();
  }

  Signal signal(int) override {
    int causes = is_asleep() ? 0 : registers_[INTERRUPT_CAUSES], style = registers_[PIN_STYLE];
    Nanos period = causes & DATA_READY ? sample_period() : Dmp::PERIOD;
    Signal line = !(causes & (DATA_READY | PACKET_READY)) ? steady(0)
                  : style & LATCHED ? pulse(next_after(cleared_at_, period), NEVER)
                                    : pulses(period, 50 * MICROSECOND);
    return line.inverted_if(style & ACTIVE_LOW);
  }

  // The processor's memory and its queue each lie behind one register.
  void i2c_write(const uint8_t* data, int length) override {
    dmp_.catch_up(is_dmp_running());
    if (length < 2 || data[0] != MEMORY) return RegisterChip::i2c_write(data, length);
    for (int i = 1; i < length; i++) dmp_.write(next_cell(), data[i]);
  }

  int i2c_read(uint8_t* data, int length) override {
    dmp_.catch_up(is_dmp_running());
    if (pointer_ != MEMORY && pointer_ != QUEUE) return RegisterChip::i2c_read(data, length);
    for (int i = 0; i < length; i++) {
      data[i] = pointer_ == MEMORY ? dmp_.read(next_cell()) : dmp_.next_byte();
    }
    return length;
  }

 private:
  enum Register {
    RATE_DIVIDER = 0x19,
    FILTER = 0x1A,
    GYRO_RANGE = 0x1B,
    ACCELERATION_RANGE = 0x1C,
    PIN_STYLE = 0x37,
    INTERRUPT_CAUSES = 0x38,
    STATUS = 0x3A,
    DATA = 0x3B,
    DATA_END = 0x49,
    PATH_RESET = 0x68,
    CONTROL = 0x6A,
    POWER = 0x6B,
    BANK = 0x6D,
    CELL = 0x6E,
    MEMORY = 0x6F,
    QUEUED = 0x72,
    QUEUE = 0x74,
    WHO_AM_I = 0x75,
  };
  enum Style { ANY_READ_CLEARS = 0x10, LATCHED = 0x20, ACTIVE_LOW = 0x80 };
  enum Cause { DATA_READY = 1, PACKET_READY = 2 };
  enum { ASLEEP = 0x40, RESET = 0x80, DMP_AND_QUEUE_ON = 0xC0, EMPTY_QUEUE = 0x04 };

  static Nanos next_after(Nanos time, Nanos period) { return (time / period + 1) * period; }

  bool is_asleep() const { return registers_[POWER] & ASLEEP; }
  bool is_dmp_running() const {
    return !is_asleep() && (registers_[CONTROL] & DMP_AND_QUEUE_ON) == DMP_AND_QUEUE_ON;
  }
  int next_cell() { return (registers_[BANK] & 0x1F) << 8 | registers_[CELL]++; }
  int range_step(Register range) const { return registers_[range] >> 3 & 3; }

  // 8 kHz, or 1 kHz behind the filter, over one more than the divider.
  Nanos sample_period() const {
    bool is_filtered = (registers_[FILTER] & 7) % 7;
    return (is_filtered ? 1000 : 125) * MICROSECOND * (1 + registers_[RATE_DIVIDER]);
  }
  bool has_sampled_since(Nanos time) const {
    return !is_asleep() && now >= next_after(time, sample_period());
  }

  void reset() {
    memset(registers_, 0, sizeof registers_);
    registers_[POWER] = ASLEEP;
    registers_[WHO_AM_I] = 0x68;
  }

  void store(uint8_t address, uint8_t value) override {
    forget_signal(pin_);
    if (address == POWER && value & RESET) return reset();
    if (address == CONTROL && value & EMPTY_QUEUE) dmp_.empty();
    if (address == CONTROL) value &= 0xF0;  // resets clear themselves
    if (address != WHO_AM_I && address != PATH_RESET) registers_[address] = value;
  }

  void refresh(uint8_t first) override {
    if (is_asleep() && first >= DATA && first < DATA_END) {
      warn("The sketch reads the MPU6050 while it sleeps. Write 0 to its register 0x6B.");
    }
    if (has_sampled_since(sampled_at_)) measure(motion());
    registers_[STATUS] = dmp_.events | (has_sampled_since(cleared_at_) ? DATA_READY : 0);
    registers_[QUEUED] = highByte(dmp_.queued);
    registers_[QUEUED + 1] = lowByte(dmp_.queued);
    if (first == STATUS || registers_[PIN_STYLE] & ANY_READ_CLEARS) {
      cleared_at_ = now;
      dmp_.events = 0;
      forget_signal(pin_);
    }
  }

  void measure(const Motion& moved) {
    float per_mps2 = (16384 >> range_step(ACCELERATION_RANGE)) / gravity;
    float per_dps = 131.0f / (1 << range_step(GYRO_RANGE));
    auto [x, y, z] = moved.acceleration();
    float values[] = {x * per_mps2,
                      y * per_mps2,
                      z * per_mps2,
                      (room_celsius - 36.53f) * 340,
                      0,
                      0,
                      moved.turn_rate * per_dps};
    uint8_t* next = registers_ + DATA;
    for (float value : values) {
      *next++ = highByte(counts(value));
      *next++ = lowByte(counts(value));
    }
    sampled_at_ = now;
  }

  Dmp dmp_;
  int pin_;
  Nanos sampled_at_ = 0, cleared_at_ = 0;
};

WIRING(mpu6050, make<Mpu6050>);

}  // namespace

}  // namespace kb
