// What sees the ball: a ring of receivers, and HiTechnic's IR Seeker.
//
// In each 833 µs a ball sends 200 µs at full strength. The 74 mm ball goes on with steps of 100 µs
// at 1/4, 1/16 and 1/64, and the 42 mm ball does not. A receiver's pulse lasts for as long as the
// light is over its threshold.
#include "kb/calls.h"
#include "wired/ball.h"
#include "wired/bank.h"
#include "wired/junction.h"

namespace kb {

namespace {

constexpr float BURST_US = 200, LONGEST_US = 500;

struct Ball {
  explicit Ball(Values values)
      : sensed_direction(values.reading("infrared_direction")),
        sensed_distance(values.reading("ball_distance")),
        range(values.real("range")),
        has_steps(values.is("waveform", "stepped")) {}

  void look() { direction = *sensed_direction, distance = *sensed_distance; }

  float angle_from(float facing) const {
    float turns = (direction - facing) / 360;
    return 360 * fabsf(turns - rintf(turns));
  }

  float longest_us() const { return has_steps ? LONGEST_US : BURST_US; }

  float pulse_us(float facing, float half_view) const {
    return min(stepped_us(facing, half_view), longest_us());
  }

  // The light at a receiver whose shroud lets in `half_view` degrees to each side, in thresholds.
  float light(float facing, float half_view) const {
    float off = angle_from(facing);
    if (!(off < min(half_view, 90.0f))) return 0;
    // A TSSP4038 has half its range at 45°, so the light that it takes goes as cos⁴.
    float response = sq(sq(cosf(off * float(DEG_TO_RAD)))) * (1 - sq(off / half_view));
    return 2 * response * sq(range / distance);
  }

  float stepped_us(float facing, float half_view) const {
    float thresholds = light(facing, half_view);
    if (thresholds < 1) return 0;
    // 100 µs more for each fourfold, smoothed, and levelling off towards the burst's end.
    float width = BURST_US + 50 * log2f(thresholds);
    return width < 400 ? width : LONGEST_US - 100 / (1 + (width - 400) / 100);
  }

  const double *sensed_direction, *sensed_distance;
  float range, direction, distance;  // in metres and degrees; the last two are NaN if it is lost
  bool has_steps;
};

class BallRing : public Bank {
 public:
  explicit BallRing(Values values)
      : Bank(values),
        output_(values.is("signal", "pulses")   ? Output::pulses
                : values.is("signal", "levels") ? Output::levels
                : values.is("signal", "analog") ? Output::analog
                                                : Output::photodiode),
        is_counted_(values.whole("is_counted")),
        active_(values.reading("active_receivers")),
        half_view_(values.real("view") / 2),
        ball_(values) {
    values.list("facings", facings_);
    tells_of_changes = is_counted_;
  }

  void begin_step() override {
    if (output_ != Output::pulses || now >= cycle_end_) look();
  }

 private:
  enum class Output { pulses, levels, analog, photodiode };

  void look() {
    ball_.look();
    looked_at_ = step_end;
    known_ = 0;
    if (is_counted_) choose_nearest(*active_);
  }

  void choose_nearest(int wanted) {
    float angles[MAX_SENSORS], furthest_in = 0, nearest_out = INFINITY;
    int chosen = 0;
    for (int i = 0; i < count_; i++) {
      float angle = angles[i] = ball_.angle_from(facings_[i]);
      if (widths_us_[i] > 0) {
        chosen++, furthest_in = angle > furthest_in ? angle : furthest_in;
      } else if (angle < nearest_out) {
        nearest_out = angle;
      }
    }
    known_ = ~0ULL;
    // In most steps they are the same as in the last.
    if (chosen == wanted && furthest_in < nearest_out && !isnan(ball_.direction)) return;
    forget_signals();
    for (int i = 0; i < count_; i++) widths_us_[i] = 0;
    while (wanted-- > 0 && !isnan(ball_.direction)) {
      int nearest = 0;
      for (int i = 1; i < count_; i++) nearest = angles[i] < angles[nearest] ? i : nearest;
      widths_us_[nearest] = LONGEST_US;
      angles[nearest] = INFINITY;
    }
  }

  float width_us(int index) {
    if (!(known_ >> index & 1)) measure(index);
    return widths_us_[index];
  }

  __attribute__((noinline)) void measure(int index) {
    // The steps' pulse measures the light's strength, which a photodiode gives of any ball.
    widths_us_[index] = output_ == Output::photodiode
                            ? ball_.stepped_us(facings_[index], half_view_)
                            : ball_.pulse_us(facings_[index], half_view_);
    known_ |= 1ULL << index;
  }

  Signal sensor(int index) override {
    if (output_ == Output::pulses && now >= cycle_end_) {
      // A pulse keeps the width that it began with, also across the end of a step.
      cycle_end_ = (now / BALL_CYCLE + 1) * BALL_CYCLE;
      if (looked_at_ != step_end) look();
    }
    float width = width_us(index);
    if (output_ == Output::levels) return steady(width > 0);
    if (output_ == Output::photodiode) return steady(width / LONGEST_US);
    if (output_ == Output::analog) {
      return {width >= ball_.longest_us() / 2, width / LONGEST_US, NEVER};
    }
    if (now >= forecast_until_) forecast_pulses();
    Nanos end = pulse_end(width);
    return {now < end, width * MICROSECOND / BALL_CYCLE, now < end ? end : cycle_end_};
  }

  Nanos pulse_end(float width) const {
    return cycle_end_ - BALL_CYCLE + Nanos(width * MICROSECOND);
  }

  // A sketch that polls the receivers would otherwise come here at every edge of each.
  void forecast_pulses() {
    forecast_until_ = min(cycle_end_, step_end);
    for (int i = 0; i < count_; i++) {
      Pin* pin = polled_pin(i);
      if (pin) pin->forecast = {!is_active_low_, pulse_end(width_us(i)), forecast_until_};
    }
  }

  Output output_;
  bool is_counted_;
  const double* active_;
  float half_view_, facings_[MAX_SENSORS], widths_us_[MAX_SENSORS] = {};
  Ball ball_;
  uint64_t known_ = 0;
  Nanos cycle_end_ = 0, looked_at_ = 0, forecast_until_ = 0;
};

// A seeker, which may be one of several behind an I²C switch.
template <class Chip>
class Seeker : public Chip {
 public:
  explicit Seeker(Values values) : ball_(values), facing_(values.real("facing")) {
    this->switch_channel = values.whole("channel");
    Junction::at(values.whole("address"), values.whole("bus"))->join(this);
  }

 protected:
  void look() {
    ball_.look();
    ball_.direction -= facing_;
    ball_.direction -= 360 * rintf(ball_.direction / 360);
  }

  Ball ball_;

 private:
  float facing_;
};

// Five receivers 60° apart, from the left. Direction 5 is ahead, 1 far left, 9 far right, 0 none.
class IrSeeker : public Seeker<RegisterChip> {
 public:
  explicit IrSeeker(Values values) : Seeker(values) {
    memcpy(registers_ + 8, "HiTechncNewIRDir", 16);
  }

 private:
  enum { DC_DIRECTION = 0x42, DC_MEAN = 0x48, AC_DIRECTION = 0x49 };

  // An estimate from teams' code, which takes 150 for a ball at the robot and 30 for a far one.
  int strength(float facing) const {
    float thresholds = ball_.light(facing, 60);
    if (thresholds < 1) return 0;
    if (!ball_.has_steps) return 255 * BURST_US / LONGEST_US;
    return constrain(17.5f * log2f(thresholds / 2), 1.0f, 255.0f);
  }

  void refresh(uint8_t) override {
    look();
    uint8_t* values = registers_ + AC_DIRECTION;
    bool is_seen = fabsf(ball_.direction) < 135;
    values[0] = is_seen ? 5 - lroundf(ball_.direction / 30) : 0;
    int sum = 0;
    for (int i = 0; i < 5; i++) {
      values[1 + i] = is_seen ? strength(120 - 60 * i) : 0;
      sum += values[1 + i];
    }
    memcpy(registers_ + DC_DIRECTION, values, 6);
    registers_[DC_MEAN] = sum / 5;
  }
};

// That of Building Block Robotics. It gives the ball's hour on a clock's face, and its strength.
class ClockSeeker : public Seeker<Part> {
 public:
  using Seeker::Seeker;

  int i2c_read(uint8_t* data, int length) override {
    look();
    bool is_seen = fabsf(ball_.direction) <= 180;
    int hour = is_seen ? 12 - (lroundf(ball_.direction / 30) + 12) % 12 : 0;
    int strength = is_seen ? 100 * ball_.pulse_us(-30 * hour, 60) / LONGEST_US : 0;
    for (int i = 0; i < length; i++) data[i] = i % 2 ? strength : hour;
    return length;
  }
};

WIRING(clock_seeker, make<ClockSeeker>);
WIRING(ball_ring, make<BallRing>);
WIRING(ir_seeker, make<IrSeeker>);

}  // namespace

}  // namespace kb
