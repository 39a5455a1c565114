// The HiTechnic IRSeeker V2 on I²C: a direction from 1 (left) to 9 (right), and five strengths.
#pragma once

#include "parts/registers.h"

struct InfraredResult {
  byte Direction;  // 0 with no ball
  byte Strength;
};

class InfraredSeeker {
 public:
  static void Initialize() { Wire.begin(); }
  static bool Test() {
    char name[16];
    return chip().read(0x08, name, sizeof name) && !memcmp(name, "HiTechncNewIRDir", sizeof name);
  }
  static void ReadACRaw(byte* six) { chip().read(0x49, six, 6); }
  static void ReadDCRaw(byte* six) { chip().read(0x42, six, 6); }
  static InfraredResult ReadAC() { return result_of(ReadACRaw); }
  static InfraredResult ReadDC() { return result_of(ReadDCRaw); }
  static int DirectionAngle(byte direction) { return 30 * (direction - 5); }

 private:
  static kb::Registers chip() { return {&Wire, 0x08}; }

  // An odd direction is one receiver's own. An even one lies between two, and takes their mean.
  static InfraredResult result_of(void (*read)(byte*)) {
    byte raw[6];
    read(raw);
    byte direction = raw[0];
    if (direction < 1 || direction > 9) return {0, 0};
    return {direction, static_cast<byte>((raw[(direction + 1) / 2] + raw[direction / 2 + 1]) / 2)};
  }
};
