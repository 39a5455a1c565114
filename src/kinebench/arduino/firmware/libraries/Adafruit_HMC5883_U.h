// Adafruit's driver for the HMC5883L compass.
#pragma once

#include "parts/unified.h"

using Adafruit_HMC5883_Unified = kb::Compass;
