// Adafruit's driver for the LIS2MDL, which is also the compass of an LSM303AGR.
#pragma once

#include "parts/unified.h"

struct Adafruit_LIS2MDL : kb::Compass {
  using UnifiedSensor::UnifiedSensor;
};
