// Adafruit's driver for the LSM303DLHC.
#pragma once

#include "parts/unified.h"

using Adafruit_LSM303_Mag_Unified = kb::Compass;
using Adafruit_LSM303_Accel_Unified = kb::Accelerometer;
