// The first Pixy camera, whose frame is 320 by 200 pixels. It speaks in words of two bytes.
#pragma once

#include "pace.h"

#define PIXY_MIN_X 0L
#define PIXY_MAX_X 319L
#define PIXY_MIN_Y 0L
#define PIXY_MAX_Y 199L
#define PIXY_RCS_MIN_POS 0
#define PIXY_RCS_MAX_POS 1000L
#define PIXY_RCS_CENTER_POS 500L

namespace kb {

template <class Link>
class FirstPixy {
 public:
  struct Block {
    void print() {
      char line[64];
      snprintf(line, sizeof line, "sig: %d x: %d y: %d width: %d height: %d\n", signature, x, y,
               width, height);
      Serial.print(line);
    }

    uint16_t signature, x, y, width, height, angle;
  };

  FirstPixy(uint16_t = 0) {}
  void init() { Link::open(); }

  // Gives 0 between its 50 frames a second, without waiting.
  uint16_t getBlocks(uint16_t most = 1000) {
    CameraBlock seen[3];
    int32_t count = frames_.take() ? camera_blocks(seen) : 0;
    count = kb::constrained(count, 0, int32_t(most));
    for (int i = 0; i < count; i++)
      blocks[i] = {seen[i].signature,     across(seen[i].x),    down(seen[i].y),
                   across(seen[i].width), down(seen[i].height), 0};
    Link::spend_words(2 + 7 * count);
    return count;
  }
  int8_t setBrightness(uint8_t) { return Link::spend_words(2), 0; }
  int8_t setLED(uint8_t, uint8_t, uint8_t) { return Link::spend_words(3), 0; }
  int8_t setServos(uint16_t pan, uint16_t tilt) {
    aim_camera(pan, tilt);
    return Link::spend_words(3), 0;
  }

  Block* blocks = new Block[30]();

 private:
  static uint16_t across(int32_t pixels) { return pixels * 320 / 316; }
  static uint16_t down(int32_t pixels) { return pixels * 200 / 208; }

  Pace frames_{1000000 / 50};
};

}  // namespace kb
