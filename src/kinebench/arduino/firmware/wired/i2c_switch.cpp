// A TCA9548A. Its one register has a bit for each channel that is joined to the bus.
#include "board/i2c.h"

namespace kb {

namespace {

struct I2cSwitch : Part {
  explicit I2cSwitch(Values values) { answer_at(values.whole("address"), values.whole("bus")); }

  void i2c_write(const uint8_t* data, int length) override {
    if (length) open_channels = data[length - 1];
  }
  int i2c_read(uint8_t* data, int length) override {
    memset(data, open_channels, length);
    return length;
  }
};

WIRING(i2c_switch, make<I2cSwitch>);

}  // namespace

}  // namespace kb
