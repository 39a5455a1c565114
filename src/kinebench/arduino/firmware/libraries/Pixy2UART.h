// The Pixy2 camera on a UART.
#pragma once

#include "TPixy2.h"

using Pixy2UART = TPixy2<struct Link2UART>;
