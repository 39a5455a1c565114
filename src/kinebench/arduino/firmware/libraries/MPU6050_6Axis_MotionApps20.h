// The MPU6050 with its motion processor.
#pragma once

#include "MPU6050.h"
