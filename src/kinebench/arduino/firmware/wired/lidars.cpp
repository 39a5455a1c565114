// Lidars. Each is one of the robot's rangers, which it measures at its own pace.
#include "board/parts.h"
#include "kb/buses.h"
#include "kb/calls.h"
#include "kb/serial.h"
#include "kb/vl53.h"
#include "wired/junction.h"

namespace kb {

namespace {

class Lidar : public Part {
 public:
  explicit Lidar(Values values)
      : range_(values.reading("ranges") + values.whole("index")),
        interval_(values.time("interval")) {
    switch_channel = values.whole("channel");
  }

  void end_step() override { keep_up(); }

 protected:
  // The distance is NaN if nothing reflects.
  virtual void measure(double metres) = 0;

  // A period of 0 measures once, and a first time of NEVER stops.
  void pace(Nanos first, Nanos period) {
    due_ = first;
    period_ = period;
    if (period && period < interval_ * 3 / 4) {
      warnf(
          "A lidar measures every %d ms, but robot.rangers.interval gives it a new distance only "
          "every %d ms. Set that to \"0 ms\".",
          int(period / MILLISECOND), int(interval_ / MILLISECOND));
    }
  }

  void join(Junction* next) {
    if (junction_) junction_->leave(this);
    (junction_ = next)->join(this);
  }
  void take_address(uint8_t address) { join(Junction::at(address & 0x7F)); }

  void keep_up() {
    while (now >= due_) {
      due_ = period_ ? due_ + period_ : NEVER;
      measure(*range_);
    }
  }

  Nanos due_ = NEVER, period_ = 0;

 private:
  const double* range_;
  Nanos interval_;
  Junction* junction_ = nullptr;
};

// ST's VL53L0X and VL53L1X, with the registers that their drivers rely on. Each starts at 0x29, so
// a sketch wakes them one by one with XSHUT and gives each a new address.
class Vl53 : public Lidar {
 public:
  Vl53(Values values, int number_bytes)
      : Lidar(values),
        home_(Junction::at(0x29, values.whole("bus"))),
        number_bytes_(number_bytes),
        xshut_(values.whole("xshut")),
        interrupt_(values.whole("interrupt")) {
    listen(xshut_);
    feed(interrupt_);
  }

  void power_on() {
    reset();
    join(home_);
  }

  // The breakout board pulls XSHUT up.
  void pin_changed(int) override {
    bool is_held = pins[xshut_].is_output && !is_high(xshut_);
    if (is_held) power_on();
    awake_at_ = is_held ? NEVER : min(awake_at_, now + BOOT);
  }

  bool acknowledges(int length) override {
    if (now < awake_at_ && awake_at_ != NEVER && length) {
      warn("A VL53 lidar is deaf for up to 1.2 ms after XSHUT rises. Wait before talking to it.");
    }
    return now >= awake_at_;
  }

  void i2c_write(const uint8_t* data, int length) override {
    if (length < number_bytes_) return;
    keep_up();
    pointer_ = number_bytes_ == 1 ? data[0] : data[0] << 8 | data[1];
    for (int i = number_bytes_; i < length; i++) store(pointer_++ % REGISTERS, data[i]);
    if (interrupt_ >= 0) forget_signal(interrupt_);
  }

  int i2c_read(uint8_t* data, int length) override {
    keep_up();
    for (int i = 0; i < length; i++) data[i] = load(pointer_++ % REGISTERS);
    return length;
  }

  Signal signal(int) override {
    keep_up();
    return held(has_news_ == is_active_high(), has_news_ ? NEVER : due_);
  }

 protected:
  virtual void store(int number, uint8_t value) = 0;
  virtual uint8_t load(int number) const = 0;
  virtual bool is_active_high() const = 0;
  virtual void reset() {
    memset(registers_, 0, sizeof registers_);
    pace(NEVER, 0);
    has_news_ = false;
  }

  uint32_t number_at(int first, int size) const {
    uint32_t value = 0;
    for (int i = 0; i < size; i++) value = value << 8 | registers_[first + i];
    return value;
  }
  void put(int first, int size, uint32_t value) {
    for (; size--; value >>= 8) registers_[first + size] = value;
  }

  static constexpr int REGISTERS = 512;
  uint8_t registers_[REGISTERS + 4] = {};
  bool has_news_ = false;

 private:
  static constexpr Nanos BOOT = 1200 * MICROSECOND;

  Junction* home_;
  int number_bytes_, xshut_, interrupt_, pointer_ = 0;
  Nanos awake_at_ = 0;
};

class Vl53l0x : public Vl53 {
 public:
  explicit Vl53l0x(Values values) : Vl53(values, 1) { power_on(); }

 private:
  enum { VALID = 11, NO_SIGNAL = 4, USUAL_WEAKEST = 32 };
  enum Step { CENTRE_CHECK = 0x10, SPAD_CHOICE = 8, RATE_CHECK = 4, FIRST = 0x40, FINAL = 0x80 };

  void reset() override {
    Vl53::reset();
    put(L0x::identity, 3, 0xEEAA10);
    put(L0x::sequence, 1, L0x::usual_sequence);
    put(L0x::polarity, 1, 0x11);
    put(L0x::weakest_signal, 2, USUAL_WEAKEST);
    put(L0x::check_timeout, 1, 0x25);
    put(L0x::first_laser_period, 3, 0x060096);
    put(L0x::final_laser_period, 3, 0x0401FE);
  }

  // The other pages hold the factory's calibration and tuning, of which nothing matters here.
  void store(int number, uint8_t value) override {
    if (registers_[L0x::page] && number != L0x::page) return;
    if (number == L0x::start) return start(value);
    registers_[number] = value;
    if (number == L0x::address) take_address(value);
    if (number == L0x::clear && value & 1) has_news_ = false;
  }

  uint8_t load(int number) const override {
    if (registers_[L0x::page]) return 1;
    if (number == L0x::has_news) return has_news_ ? 4 : 0;
    return registers_[number] | (number == L0x::status && has_news_);
  }

  bool is_active_high() const override { return registers_[L0x::polarity] & 0x10; }

  void start(uint8_t how) {
    Nanos time = budget_us() * MICROSECOND;
    Nanos period = how & L0x::timed ? number_at(L0x::period, 4) * MILLISECOND : 0;
    if (how & (L0x::timed | L0x::back_to_back)) return pace(now + time, max(time, period));
    pace(how & L0x::once && !period_ ? now + time : NEVER, 0);
  }

  // Each step that is switched on takes its timeout and a fixed time.
  float budget_us() const {
    uint8_t steps = registers_[L0x::sequence];
    float first_macro = (registers_[L0x::first_laser_period] + 1) * L0x::step_us;
    float final_macro = (registers_[L0x::final_laser_period] + 1) * L0x::step_us;
    float check = (registers_[L0x::check_timeout] + 1) * first_macro;
    float first = steps & FIRST ? vl53_periods(number_at(L0x::first_timeout, 2)) : 0;
    float last = max(vl53_periods(number_at(L0x::final_timeout, 2)) - first, 0.0f);
    float sum = 2870;
    if (steps & CENTRE_CHECK) sum += check + 590;
    if (steps & (SPAD_CHOICE | RATE_CHECK))
      sum += steps & SPAD_CHOICE ? 2 * (check + 690) : check + 660;
    if (steps & FIRST) sum += first * first_macro + 660;
    if (steps & FINAL) sum += last * final_macro + 550;
    return sum;
  }

  void measure(double metres) override {
    bool is_seen = metres <= (number_at(L0x::weakest_signal, 2) < USUAL_WEAKEST ? 2 : 1.2);
    put(L0x::status, 1, (is_seen ? VALID : NO_SIGNAL) << 3);
    put(L0x::range, 2, is_seen ? lround(1000 * metres) : L0x::out_of_range);
    has_news_ = true;
  }
};

class Vl53l1x : public Vl53 {
 public:
  explicit Vl53l1x(Values values) : Vl53(values, 2) { power_on(); }

 private:
  void reset() override {
    Vl53::reset();
    put(L1x::identity, 2, L1x::model);
    put(L1x::has_booted, 1, 3);
    put(L1x::fast_clock, 2, L1x::fast_clock_value);
    put(L1x::slow_clock, 2, L1x::ticks_a_ms);
    put(L1x::polarity, 1, 0x11);
    put(L1x::timeout, 3, 0x01CC00 | L1x::long_reach);
    put(L1x::region_centre, 2, 0xC7FF);
  }

  void store(int number, uint8_t value) override {
    registers_[number] = value;
    if (number == L1x::reset && !value) reset();
    if (number == L1x::address) take_address(value);
    if (number == L1x::clear && value & 1) has_news_ = false;
    if (number == L1x::start) start(value);
  }

  uint8_t load(int number) const override {
    return number == L1x::pin_level ? 2 | (has_news_ == is_active_high()) : registers_[number];
  }

  bool is_active_high() const override { return !(registers_[L1x::polarity] & 0x10); }

  void start(uint8_t how) {
    float macro = (registers_[L1x::laser_period] + 1) * L1x::step_us;
    float timeout = vl53_periods(number_at(L1x::timeout, 2)) * macro;
    Nanos time = (L1x::fixed_us + 2 * timeout) * MICROSECOND;
    Nanos period =
        how == L1x::timed ? number_at(L1x::period, 4) * MILLISECOND / L1x::ticks_a_ms : 0;
    if (how & (L1x::timed | L1x::back_to_back)) return pace(now + time, max(time, period));
    pace(how == L1x::once ? now + time : NEVER, 0);
  }

  void measure(double metres) override {
    uint8_t mode = registers_[L1x::laser_period];
    bool is_seen = metres <= (mode <= L1x::short_reach ? 1.3 : mode <= L1x::medium_reach ? 3 : 4);
    put(L1x::status, 1, is_seen ? L1x::valid : L1x::no_signal);
    put(L1x::stream_count, 1, registers_[L1x::stream_count] % 255 + 1);
    put(L1x::range, 2, is_seen ? lround(1000 * metres / L1x::gain) : 0);
    put(L1x::signal, 2, is_seen ? 10 * 128 : 0);
    has_news_ = true;
  }
};

// Benewake's TF-Luna, TFmini-S and TFmini Plus. Each sends frames of nine bytes, and takes commands
// that start with 0x5A. On I²C, a TFmini sends a frame when it is asked, and a TF-Luna has
// registers.
class Benewake : public Lidar {
 public:
  Benewake(Values values, bool has_registers)
      : Lidar(values), port_(port_of(values)), has_registers_(has_registers) {
    if (port_ < 0) join(Junction::at(values.whole("address"), values.whole("bus")));
    if (port_ >= 0) listen_to_port(port_);
    set_rate(100);
  }

  void serial_byte(uint8_t value) override {
    if (command_length_ || value == COMMAND) command_[command_length_++] = value;
    if (command_length_ < 2 || command_length_ < min(command_[1], sizeof command_)) return;
    command_length_ = 0;
    keep_up();
    obey();
  }

  void i2c_write(const uint8_t* data, int length) override {
    if (length && data[0] != COMMAND && has_registers_) {
      pointer_ = data[0];
      for (int i = 1; i < length; i++) store(pointer_++, data[i]);
    } else {
      command_length_ = 0;
      for (int i = 0; i < length; i++) serial_byte(data[i]);
    }
  }

  int i2c_read(uint8_t* data, int length) override {
    keep_up();
    for (int i = 0; i < length; i++) {
      data[i] = i < answer_length_ ? answer_[i] : has_registers_ ? load(pointer_++) : 0;
    }
    answer_length_ = 0;
    return length;
  }

 private:
  enum Command {
    FRAME,
    VERSION,
    RESET,
    RATE,
    TRIGGER,
    FORMAT,
    BAUD,
    OUTPUT_SWITCH,
    MOVE = 0x0B,
    RESTORE = 0x10,
    SAVE
  };
  enum Register { RESTART = 0x21, ADDRESS, IS_TRIGGERED, PULL_TRIGGER, RATE_LOW = 0x26, RATE_HIGH };
  enum : uint8_t { COMMAND = 0x5A, HEADER = 0x59, IN_CENTIMETRES = 1, IN_MILLIMETRES = 6 };

  static int port_of(Values values) {
    return values.whole("rx") < 0 ? values.whole("serial") : software_port(values.whole("rx"));
  }

  void measure(double metres) override {
    metres_ = metres;
    if (port_ >= 0 && sends_) send_frame(per_metre_);
  }

  // With nothing in sight, the distance is 0 and the strength too low to trust.
  uint16_t distance(int per_metre) const {
    return isnan(metres_) ? 0 : lround(per_metre * metres_);
  }
  uint16_t strength() const { return isnan(metres_) ? 0 : 3000; }

  void set_rate(int hertz) {
    hertz_ = hertz;
    hertz = min(hertz, 1000);
    pace(hertz ? now + SECOND / hertz : NEVER, hertz ? SECOND / hertz : 0);
  }

  void obey() {
    uint8_t value = command_[3];
    switch (command_[2]) {
      case FRAME:
        return send_frame(value == IN_MILLIMETRES ? 1000 : 100);
      case VERSION:
        return answer({COMMAND, 7, VERSION, 0, 0, 3});
      case TRIGGER:
        pace(now, period_);
        return keep_up();
      case RESET:
      case RESTORE:
      case SAVE:
        return answer({COMMAND, 5, command_[2], 0});
      case RATE:
        set_rate(value | command_[4] << 8);
        break;
      case FORMAT:
        if (value != IN_CENTIMETRES && value != IN_MILLIMETRES) return refuse();
        per_metre_ = value == IN_MILLIMETRES ? 1000 : 100;
        break;
      case OUTPUT_SWITCH:
        sends_ = value;
        break;
      case MOVE:
        if (port_ < 0) take_address(value);
        break;
      case BAUD:
        break;
      default:
        return refuse();
    }
    answer(command_, constrain(command_[1], 4, int(sizeof command_)) - 1);
  }

  void refuse() const { warnf("The lidar's command 0x%02X has no effect here.", command_[2]); }

  void store(uint8_t number, uint8_t value) {
    if (number == ADDRESS) next_address_ = value;
    if (number == RESTART && next_address_) take_address(next_address_);
    if (number == IS_TRIGGERED) value ? pace(NEVER, 0) : set_rate(hertz_);
    if (number == PULL_TRIGGER) pace(now, period_);
    if (number == RATE_LOW) set_rate((hertz_ & 0xFF00) | value);
    if (number == RATE_HIGH) set_rate((hertz_ & 0xFF) | value << 8);
  }

  uint8_t load(uint8_t number) const {
    uint16_t values[] = {distance(100), strength(), 100 * int(room_celsius),
                         uint16_t(now / MILLISECOND)};
    int value = number < 8 ? values[number / 2] : number / 2 == RATE_LOW / 2 ? hertz_ : 0;
    return value >> 8 * (number % 2);
  }

  void send_frame(int per_metre) {
    uint16_t range = distance(per_metre), heat = 8 * (room_celsius + 256);
    answer({HEADER, HEADER, lowByte(range), highByte(range), lowByte(strength()),
            highByte(strength()), lowByte(heat), highByte(heat)});
  }

  // The last byte is the sum of the others.
  void answer(const uint8_t* bytes, int count) {
    uint8_t sum = 0;
    for (int i = 0; i < count; i++) sum += answer_[i] = bytes[i];
    answer_[count] = sum;
    answer_length_ = count + 1;
    if (port_ >= 0) receive_serial(port_, answer_, answer_length_);
  }
  template <int count>
  void answer(const uint8_t (&bytes)[count]) {
    answer(bytes, count);
  }

  int port_, per_metre_ = 100, hertz_ = 0, answer_length_ = 0;
  unsigned command_length_ = 0;
  bool has_registers_, sends_ = true;
  uint8_t command_[8] = {}, answer_[9] = {}, pointer_ = 0, next_address_ = 0;
  double metres_ = NAN;
};

void wire_luna(Values values) { new Benewake(values, true); }
void wire_mini(Values values) { new Benewake(values, false); }

WIRING(vl53l0x, make<Vl53l0x>);
WIRING(vl53l1x, make<Vl53l1x>);
WIRING(tf_luna, wire_luna);
WIRING(tfmini, wire_mini);

}  // namespace

}  // namespace kb
