// Adafruit's OLED driver. Nothing is shown, and nothing is sent on the bus.
#pragma once

#include <SPI.h>
#include <Wire.h>

#include "Adafruit_GFX.h"

#define SSD1306_BLACK 0
#define SSD1306_WHITE 1
#define SSD1306_INVERSE 2
#define BLACK SSD1306_BLACK
#define WHITE SSD1306_WHITE
#define INVERSE SSD1306_INVERSE
#define SSD1306_EXTERNALVCC 1
#define SSD1306_SWITCHCAPVCC 2
#define SSD1306_SETCONTRAST 0x81
#define SSD1306_DISPLAYOFF 0xAE
#define SSD1306_DISPLAYON 0xAF
#define SSD1306_LCDWIDTH 128
#define SSD1306_LCDHEIGHT 64

class Adafruit_SSD1306 : public Adafruit_GFX {
 public:
  template <class... Wiring>
  Adafruit_SSD1306(int width, int height, const Wiring&...) : Adafruit_GFX(width, height) {}
  Adafruit_SSD1306(int = -1) : Adafruit_GFX(SSD1306_LCDWIDTH, SSD1306_LCDHEIGHT) {}

  template <class... Any>
  bool begin(const Any&...) {
    return true;
  }
  bool getPixel(int16_t, int16_t) { return false; }

  static inline kb::Ignored display, clearDisplay, dim, ssd1306_command, startscrollright,
      startscrollleft, startscrolldiagright, startscrolldiagleft, stopscroll;
};
