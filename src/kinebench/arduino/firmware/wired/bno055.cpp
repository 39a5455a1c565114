// Bosch's BNO055, register by register. It lies flat, with x forward and z up.
#include "board/parts.h"
#include "kb/calls.h"

namespace kb {

namespace {

class Bno055 : public RegisterChip {
 public:
  explicit Bno055(Values values) : RegisterChip(values), calibration_(values.time("calibration")) {
    feed(values.whole("interrupt"));
    reset();
  }

  bool acknowledges(int length) override {
    if (now >= ready_at_) return true;
    if (length > 1) warn("The BNO055 misses what is written in the 650 ms after a reset.");
    return false;
  }

  Signal signal(int) override { return pulses(FUSION_PERIOD, 50 * MICROSECOND); }

 private:
  enum Register {
    PAGE = 0x07,
    ACCELERATION = 0x08,
    MAGNETISM = 0x0E,
    RATES = 0x14,
    EULER_ANGLES = 0x1A,
    QUATERNION = 0x20,
    LINEAR = 0x28,
    GRAVITY = 0x2E,
    TEMPERATURE = 0x34,
    CALIBRATION = 0x35,
    SELF_TEST = 0x36,
    STATUS = 0x39,
    UNITS = 0x3B,
    MODE = 0x3D,
    POWER = 0x3E,
    TRIGGER = 0x3F,
    AXIS_MAP = 0x41,
    AXIS_SIGNS = 0x42,
  };
  enum Unit { MILLI_G = 1, RADIANS_A_SECOND = 2, RADIANS = 4, FAHRENHEIT = 0x10, ANDROID = 0x80 };
  enum { CONFIG_MODE = 0, SUSPENDED = 2, RESET = 0x20, PLAIN_AXES = 0x24 };
  enum Feature { ACC = 1, MAG = 2, GYRO = 4, FUSION = 8, NORTH = 16 };
  static constexpr uint8_t FEATURES[16] = {
      0,
      ACC,
      MAG,
      GYRO,
      ACC | MAG,
      ACC | GYRO,
      MAG | GYRO,
      ACC | MAG | GYRO,
      FUSION | ACC | GYRO,                // IMU
      FUSION | ACC | MAG | NORTH,         // COMPASS
      FUSION | ACC | MAG,                 // M4G
      FUSION | ACC | MAG | GYRO | NORTH,  // NDOF_FMC_OFF
      FUSION | ACC | MAG | GYRO | NORTH,  // NDOF
  };
  static constexpr Nanos FUSION_PERIOD = 10 * MILLISECOND, RESTART = 650 * MILLISECOND;

  bool has(Feature feature) const { return FEATURES[registers_[MODE]] & feature; }

  void reset() {
    const uint8_t identity[] = {0xA0, 0xFB, 0x32, 0x0F, 0x11, 0x03, 0x15};
    memset(registers_, 0, sizeof registers_);
    memcpy(registers_, identity, sizeof identity);
    registers_[SELF_TEST] = 0x0F;
    registers_[UNITS] = ANDROID;
    registers_[AXIS_MAP] = PLAIN_AXES;
  }

  void store(uint8_t address, uint8_t value) override {
    if (address == PAGE) registers_[PAGE] = value;
    if (registers_[PAGE] || address < UNITS) return;
    if (address == MODE) return change_mode(value & 0x0F);
    if (address == TRIGGER && value & RESET) {
      ready_at_ = now + RESTART;
      return reset();
    }
    if (registers_[MODE] != CONFIG_MODE && value != registers_[address]) {
      if (address == TRIGGER) return;  // which also clears the interrupt, in any mode
      return warn("The BNO055 takes settings only in CONFIG mode. Write them before the mode.");
    }
    if ((address == AXIS_MAP && value != PLAIN_AXES) || (address == AXIS_SIGNS && value)) {
      warn("The BNO055's axis remap has no effect here. Its x points forward, and its z up.");
    }
    registers_[address] = value;
  }

  void change_mode(int mode) {
    if (mode == registers_[MODE]) return;
    registers_[MODE] = mode;
    memset(registers_ + ACCELERATION, 0, CALIBRATION - ACCELERATION);
    registers_[STATUS] = mode == CONFIG_MODE ? 0 : has(FUSION) ? 5 : 6;
    registers_[CALIBRATION] = 0;
    mode_since_ = now;
    zero_ = has(NORTH) ? 0 : motion().yaw;
    due_ = 0;
  }

  void refresh(uint8_t first) override {
    if (registers_[MODE] == CONFIG_MODE && first >= ACCELERATION && first < TEMPERATURE) {
      warn(
          "The sketch reads the BNO055 in CONFIG mode, where it measures nothing. "
          "Write a mode, such as 0x08, to its register 0x3D.");
    }
    // The four statuses, of two bits each, rise together.
    Nanos spent = now - mode_since_;
    int status = spent < calibration_ ? 3 * spent / calibration_ : 3;
    if (has(FUSION)) registers_[CALIBRATION] = 0x55 * status;
    if (registers_[MODE] == CONFIG_MODE || registers_[POWER] == SUSPENDED || now < due_) return;
    due_ = (now / FUSION_PERIOD + 1) * FUSION_PERIOD;
    measure(motion());
  }

  void measure(const Motion& moved) {
    int units = registers_[UNITS];
    float per_mps2 = units & MILLI_G ? 1000 / gravity : 100;
    auto per_degree = [&](Unit unit) { return units & unit ? radians(900) : 16; };
    registers_[TEMPERATURE] = units & FAHRENHEIT ? (room_celsius * 1.8f + 32) / 2 : room_celsius;
    if (has(ACC)) put(ACCELERATION, per_mps2, moved.acceleration());
    if (has(MAG)) put(MAGNETISM, 16, moved.magnetic_field());
    if (has(GYRO)) put(RATES, per_degree(RADIANS_A_SECOND), {0, 0, moved.turn_rate});
    if (!has(FUSION)) return;
    // The heading grows clockwise, from 0 to 360°. The quaternion follows the right-hand rule.
    float heading = lroundf(16 * (720 + zero_ - moved.yaw)) % (16 * 360) / 16.0f;
    Turn turn(remainderf(moved.yaw - zero_, 360));
    put(EULER_ANGLES, per_degree(RADIANS), {heading, 0, 0});
    put(QUATERNION, 1 << 14, {turn.w, 0, 0});
    put(QUATERNION + 2, 1 << 14, {0, 0, turn.z});
    put(LINEAR, per_mps2, moved.linear);
    put(GRAVITY, per_mps2, {0, 0, gravity});
  }

  void put(int address, float scale, Triple v) {
    int16_t words[] = {counts(v.x * scale), counts(v.y * scale), counts(v.z * scale)};
    memcpy(registers_ + address, words, sizeof words);
  }

  float zero_ = 0;  // the yaw that reads as 0
  Nanos calibration_, mode_since_ = 0, due_ = 0, ready_at_ = 0;
};

WIRING(bno055, make<Bno055>);

}  // namespace

}  // namespace kb
