// The first Pixy camera on I²C.
#pragma once

#include <Wire.h>

#include "Pixy.h"

using PixyI2C = Pixy;
