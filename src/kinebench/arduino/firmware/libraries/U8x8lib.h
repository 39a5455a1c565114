// U8g2's text-only displays. Nothing is shown, and nothing is sent on the bus.
#pragma once

#include "parts/display.h"

#define U8X8_PIN_NONE 255
#define U8X8_PROGMEM

// There are thousands of fonts. This drops a font's name unread, in whichever class it is set.
#define setFont(...) set_no_font()

class U8X8 : public kb::Display {
 public:
  template <class... Wiring>
  U8X8(const Wiring&...) {}
  template <class... Any>
  bool begin(const Any&...) {
    return true;
  }

  static inline kb::Ignored clear, clearDisplay, clearLine, home, display, noDisplay, drawString,
      draw2x2String, drawGlyph, drawUTF8, inverse, noInverse, refreshDisplay, setBusClock,
      setContrast, setFlipMode, setI2CAddress, setInverseFont, setPowerSave;
};

using U8X8_SSD1306_128X64_NONAME_HW_I2C = U8X8;
using U8X8_SSD1306_128X64_NONAME_SW_I2C = U8X8;
using U8X8_SSD1306_128X32_UNIVISION_HW_I2C = U8X8;
using U8X8_SSD1306_128X32_UNIVISION_SW_I2C = U8X8;
using U8X8_SH1106_128X64_NONAME_HW_I2C = U8X8;
using U8X8_SH1106_128X64_NONAME_SW_I2C = U8X8;
