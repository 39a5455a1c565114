// The Pixy2 camera on I²C.
#pragma once

#include <Wire.h>

#include "TPixy2.h"

using Pixy2I2C = TPixy2<struct Link2I2C>;
