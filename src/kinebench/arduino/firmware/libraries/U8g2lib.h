// U8g2's graphic displays. Nothing is shown, and nothing is sent on the bus.
#pragma once

#include "U8x8lib.h"

enum { U8G2_R0, U8G2_R1, U8G2_R2, U8G2_R3, U8G2_MIRROR, U8G2_DRAW_ALL = 15 };

class U8G2 : public U8X8 {
 public:
  using U8X8::U8X8;

  bool nextPage() { return false; }
  int getDisplayWidth() { return 128; }
  int getDisplayHeight() { return 64; }
  int getStrWidth(const char* text) { return 6 * strlen(text); }

  static inline kb::Ignored firstPage, clearBuffer, sendBuffer, drawStr, drawPixel, drawLine,
      drawHLine, drawVLine, drawBox, drawFrame, drawRBox, drawRFrame, drawCircle, drawDisc,
      drawEllipse, drawTriangle, drawBitmap, drawXBM, drawXBMP, enableUTF8Print, setBitmapMode,
      setDisplayRotation, setDrawColor, setFontDirection, setFontMode, setFontPosTop,
      setFontPosCenter, setFontPosBaseline, setFontRefHeightExtendedText;
};

// A model has a class for each size of buffer and each bus.
#define KB_BUSES(name)            \
  using name##_HW_I2C = U8G2;     \
  using name##_2ND_HW_I2C = U8G2; \
  using name##_SW_I2C = U8G2;     \
  using name##_4W_HW_SPI = U8G2;  \
  using name##_4W_SW_SPI = U8G2;
#define KB_MODEL(name) KB_BUSES(name##_1) KB_BUSES(name##_2) KB_BUSES(name##_F)

KB_MODEL(U8G2_SSD1306_128X64_NONAME)
KB_MODEL(U8G2_SSD1306_128X32_UNIVISION)
KB_MODEL(U8G2_SH1106_128X64_NONAME)
