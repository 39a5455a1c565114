// The MPU6050 with the newer firmware for its motion processor.
#pragma once

#define KB_MOTION_APPS_612
#include "MPU6050.h"
