// Adafruit's driver for the BNO080 and BNO085. It reads the robot's gyro, and needs no wiring.
#pragma once

#include <Adafruit_Sensor.h>
#include <SPI.h>
#include <Wire.h>

#include "parts/pace.h"

#define BNO08x_I2CADDR_DEFAULT 0x4A

typedef uint8_t sh2_SensorId_t;
enum {
  SH2_ACCELEROMETER = 1,
  SH2_GYROSCOPE_CALIBRATED,
  SH2_MAGNETIC_FIELD_CALIBRATED,
  SH2_LINEAR_ACCELERATION,
  SH2_ROTATION_VECTOR,
  SH2_GRAVITY,
  SH2_GAME_ROTATION_VECTOR = 8,
  SH2_GEOMAGNETIC_ROTATION_VECTOR,
  SH2_ARVR_STABILIZED_RV = 0x28,
  SH2_ARVR_STABILIZED_GRV,
  SH2_GYRO_INTEGRATED_RV,
};

struct sh2_RotationVector_t {
  float i, j, k, real;
};
struct sh2_RotationVectorWAcc_t {
  float i, j, k, real, accuracy;
};
struct sh2_GyroIntegratedRV_t {
  float i, j, k, real, angVelX, angVelY, angVelZ;
};

struct sh2_SensorValue_t {
  uint8_t sensorId, sequence, status;
  uint64_t timestamp;
  union {
    kb::Triple accelerometer, gyroscope, magneticField, linearAcceleration, gravity;
    sh2_RotationVector_t gameRotationVector, arvrStabilizedGRV;
    sh2_RotationVectorWAcc_t rotationVector, geoMagRotationVector, arvrStabilizedRV;
    sh2_GyroIntegratedRV_t gyroIntegratedRV;
  } un;
};

struct sh2_ProductIds_t {
  struct {
    uint32_t swPartNumber, swBuildNumber;
    uint16_t swVersionMajor, swVersionMinor, swVersionPatch;
  } entry[5];
  uint8_t numEntries;
};

class Adafruit_BNO08x {
 public:
  Adafruit_BNO08x(int8_t = -1) {}

  bool begin_I2C(uint8_t = BNO08x_I2CADDR_DEFAULT, TwoWire* = &Wire, int32_t = 0) { return true; }
  bool begin_UART(HardwareSerial*, int32_t = 0) { return true; }
  bool begin_SPI(uint8_t, uint8_t, SPIClass* = &SPI, int32_t = 0) { return true; }
  void hardwareReset() { was_reset_ = true; }
  // The chip starts with a reset, and some sketches ask for their reports only after one.
  bool wasReset() {
    bool was = was_reset_;
    was_reset_ = false;
    return was;
  }

  bool enableReport(sh2_SensorId_t id, uint32_t interval_us = 10000) {
    if (id >= kinds) return false;
    reports_[id] = kb::Pace(interval_us);
    reports_[id].restart();
    return true;
  }

  // Gives one report that is due. They take turns.
  bool getSensorEvent(sh2_SensorValue_t* value) {
    for (int tried = 0; tried < kinds; tried++) {
      last_ = (last_ + 1) % kinds;
      if (!reports_[last_].take()) continue;
      *value = {last_, sequence_++, 3, micros(), {}};  // 3 is the best accuracy
      fill(*value);
      return true;
    }
    return false;
  }

  sh2_ProductIds_t prodIds = {};

 private:
  static constexpr int kinds = SH2_GYRO_INTEGRATED_RV + 1;

  static void fill(sh2_SensorValue_t& value) {
    kb::Motion now = kb::motion();
    float rate = radians(now.turn_rate);
    switch (value.sensorId) {
      case SH2_ACCELEROMETER: value.un.accelerometer = now.acceleration(); return;
      case SH2_GYROSCOPE_CALIBRATED: value.un.gyroscope = {0, 0, rate}; return;
      case SH2_MAGNETIC_FIELD_CALIBRATED: value.un.magneticField = now.magnetic_field(); return;
      case SH2_LINEAR_ACCELERATION: value.un.linearAcceleration = now.linear; return;
      case SH2_GRAVITY: value.un.gravity = {0, 0, kb::gravity}; return;
    }
    // Every kind of rotation starts with the same four numbers.
    kb::Turn turn(now.yaw);
    value.un.gyroIntegratedRV = {0, 0, turn.z, turn.w, 0, 0, rate};
  }

  kb::Pace reports_[kinds];
  uint8_t last_ = 0, sequence_ = 0;
  bool was_reset_ = true;
};
