// The Pixy2 camera on SPI, with a select pin.
#pragma once

#include <SPI.h>

#include "TPixy2.h"

using Pixy2SPI_SS = TPixy2<struct Link2SPI_SS>;
