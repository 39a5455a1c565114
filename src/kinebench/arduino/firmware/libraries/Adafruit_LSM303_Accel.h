// Adafruit's driver for the accelerometer of an LSM303AGR or an LSM303DLHC.
#pragma once

#include "parts/unified.h"

enum lsm303_accel_range_t { LSM303_RANGE_2G, LSM303_RANGE_4G, LSM303_RANGE_8G, LSM303_RANGE_16G };
enum lsm303_accel_mode_t { LSM303_MODE_NORMAL, LSM303_MODE_HIGH_RESOLUTION, LSM303_MODE_LOW_POWER };

class Adafruit_LSM303_Accel_Unified : public kb::Accelerometer {
 public:
  using UnifiedSensor::UnifiedSensor;

  void setRange(lsm303_accel_range_t range) { range_ = range; }
  lsm303_accel_range_t getRange() const { return range_; }
  void setMode(lsm303_accel_mode_t mode) { mode_ = mode, delay(40); }
  lsm303_accel_mode_t getMode() const { return mode_; }

 private:
  lsm303_accel_range_t range_ = LSM303_RANGE_2G;
  lsm303_accel_mode_t mode_ = LSM303_MODE_NORMAL;
};
