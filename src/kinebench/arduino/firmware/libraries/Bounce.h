// Teensyduino's older name for Bounce2.
#pragma once

#include "Bounce2.h"
