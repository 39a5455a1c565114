// The library that MPU6050_light grew from.
#pragma once

#include "MPU6050_light.h"
