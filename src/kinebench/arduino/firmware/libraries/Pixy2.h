// The Pixy2 camera on SPI.
#pragma once

#include <SPI.h>

#include "TPixy2.h"

using Pixy2 = TPixy2<struct Link2SPI>;
