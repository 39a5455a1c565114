// MPrograms' driver for the QMC5883L compass.
#pragma once

#include "parts/ignored.h"
#include "parts/qmc.h"

class QMC5883LCompass {
 public:
  void init() {
    Wire.begin();
    chip_.start();
  }
  void setADDR(byte address) { chip_.address = address; }
  void setReset() { chip_.reset(); }
  void setMode(byte mode, byte rate, byte range, byte samples) {
    chip_.set_mode(mode | rate | range | samples);
  }
  // The real library divides the minutes as whole numbers.
  void setMagneticDeclination(int whole, uint8_t minutes) { declination_ = whole + minutes / 60; }
  void setSmoothing(byte steps, bool drops_extremes) {
    steps_ = kb::constrained(steps, 1, most_steps);
    drops_extremes_ = drops_extremes && steps_ > 2;
  }

  // A team's calibration cancels the errors of its own chip, which this one does not have.
  void calibrate() { delay(10000); }
  float getCalibrationOffset(uint8_t) { return 0; }
  float getCalibrationScale(uint8_t) { return 1; }
  static inline kb::Ignored setCalibration, setCalibrationOffsets, setCalibrationScales,
      clearCalibration;

  void read() {
    int16_t field[3];
    if (!chip_.read(0, field, sizeof field)) return;
    newest_ = (newest_ + 1) % steps_;
    memcpy(history_[newest_], field, sizeof field);
  }
  int getX() { return mean(0); }
  int getY() { return mean(1); }
  int getZ() { return mean(2); }

  // Clockwise, from −180 to 180.
  int getAzimuth() { return int(degrees(atan2(getY(), getX())) + declination_) % 360; }
  byte getBearing(int azimuth) { return (azimuth < 0 ? azimuth + 360 : azimuth) / 22.5; }
  void getDirection(char* three_letters, int azimuth) {
    const char* names = PSTR("  NNNE NEENE  EESE SESSE  SSSW SWWSW  WWNW NWNNW");
    memcpy_P(three_letters, names + 3 * (getBearing(azimuth) % 16), 3);
  }

 private:
  static constexpr uint8_t most_steps = 10;

  int mean(uint8_t axis) const {
    int32_t sum = 0;
    int16_t low = INT16_MAX, high = INT16_MIN;
    for (uint8_t i = 0; i < steps_; i++) {
      int16_t value = history_[i][axis];
      sum += value;
      if (value < low) low = value;
      if (value > high) high = value;
    }
    return drops_extremes_ ? (sum - low - high) / (steps_ - 2) : sum / steps_;
  }

  kb::Qmc chip_;
  int16_t history_[most_steps][3] = {}, declination_ = 0;
  uint8_t steps_ = 1, newest_ = 0;
  bool drops_extremes_ = false;
};
