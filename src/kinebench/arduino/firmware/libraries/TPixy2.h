// The Pixy2 camera's coloured blocks. Every link, also a sketch's own, shows the scenario's camera.
#pragma once

#include "parts/pace.h"

#define PIXY_DEFAULT_ARGVAL 0x80000000
#define PIXY_RESULT_OK 0
#define PIXY_RESULT_ERROR -1
#define PIXY_RESULT_BUSY -2
#define PIXY_RESULT_CHECKSUM_ERROR -3
#define PIXY_RESULT_TIMEOUT -4
#define PIXY_RCS_MIN_POS 0
#define PIXY_RCS_MAX_POS 1000L
#define PIXY_RCS_CENTER_POS 500L
#define CCC_MAX_SIGNATURE 7

// These are macros in the real library, so a sketch may define them first.
#define CCC_SIG1 1
#define CCC_SIG2 2
#define CCC_SIG3 4
#define CCC_SIG4 8
#define CCC_SIG5 16
#define CCC_SIG6 32
#define CCC_SIG7 64
#define CCC_COLOR_CODES 128
#define CCC_SIG_ALL 255

struct Block {
  void print() {
    char line[80];
    snprintf(line, sizeof line, "sig: %d x: %d y: %d width: %d height: %d index: %d age: %d",
             m_signature, m_x, m_y, m_width, m_height, m_index, m_age);
    Serial.println(line);
  }

  uint16_t m_signature, m_x, m_y, m_width, m_height;
  int16_t m_angle;
  uint8_t m_index, m_age;
};

namespace kb {

// The stand-ins' links say how long their bytes take. A sketch's own link has no such calls.
struct TimedPixyLink {};

template <class Link>
class PixyLine {
 public:
  void open(uint32_t argument) {
    if constexpr (is_timed) link_.open(argument);
    if (!is_timed) warn(PSTR("A Pixy2's link of your own takes no time here, as it is not run."));
  }

  // A request has a header of four bytes, and an answer one of six.
  void exchange(uint8_t request_bytes, uint8_t answer_bytes) {
    if constexpr (is_timed) link_.spend(4 + request_bytes, 6 + answer_bytes);
  }

 private:
  static constexpr bool is_timed = __is_base_of(TimedPixyLink, Link);

  Link link_;
};

}  // namespace kb

template <class Link>
class Pixy2CCC {
 public:
  explicit Pixy2CCC(kb::PixyLine<Link>* line) : line_(line) {}

  // The camera gives each of its 60 frames a second only once, and until then says that it is busy.
  int8_t getBlocks(bool wait = true, uint8_t signatures = CCC_SIG_ALL, uint8_t most = 255) {
    numBlocks = 0;
    if (!frames_.take()) {
      uint32_t start = micros();
      line_->exchange(2, 1);
      if (!wait) return PIXY_RESULT_BUSY;
      // The library asks again after each pause, and each time takes as long as the first.
      uint32_t turn_us = micros() - start + 500;
      delayMicroseconds(500);
      frames_.wait_in_turns(turn_us);
    }

    kb::CameraBlock seen[3];
    int count = kb::camera_blocks(seen);
    uint8_t ages[CCC_MAX_SIGNATURE] = {};
    for (int i = 0; i < count; i++) {
      const kb::CameraBlock& block = seen[i];
      uint8_t kind = (block.signature - 1u) % CCC_MAX_SIGNATURE;
      ages[kind] = ages_[kind] + (ages_[kind] < 255);
      if (signatures >> kind & 1 && numBlocks < most)
        blocks[numBlocks++] = {block.signature, block.x, block.y, block.width,
                               block.height,    0,       kind,    ages[kind]};
    }
    memcpy(ages_, ages, sizeof ages_);
    line_->exchange(2, numBlocks * sizeof(Block));
    return count < 0 ? PIXY_RESULT_ERROR : numBlocks;
  }

  uint8_t numBlocks = 0;
  Block* blocks = new Block[18]();  // the real buffer holds as many: sketches read past numBlocks

 private:
  kb::PixyLine<Link>* line_;
  kb::Pace frames_{1000000 / 60};
  uint8_t ages_[CCC_MAX_SIGNATURE] = {};
};

template <class Link>
class TPixy2 {
 public:
  int8_t init(uint32_t argument = PIXY_DEFAULT_ARGVAL) {
    line_.open(argument);
    line_.exchange(0, 16);  // the version
    kb::CameraBlock seen[3];
    return kb::camera_blocks(seen) < 0 ? PIXY_RESULT_TIMEOUT : getResolution();
  }
  int8_t getFPS() { return ask(0), 60; }
  int8_t getResolution() { return ask(1); }
  int8_t changeProg(const char*) { return ask(33), getResolution(); }
  int8_t setCameraBrightness(uint8_t) { return ask(1); }
  int8_t setLED(uint8_t, uint8_t, uint8_t) { return ask(3); }
  int8_t setLamp(uint8_t, uint8_t) { return ask(2); }
  int8_t setServos(uint16_t pan, uint16_t tilt) {
    kb::aim_camera(pan, tilt);
    return ask(4);
  }

  uint16_t frameWidth = 316, frameHeight = 208;
  Pixy2CCC<Link> ccc{&line_};

 private:
  int8_t ask(uint8_t request_bytes) {
    line_.exchange(request_bytes, 4);
    return PIXY_RESULT_OK;
  }

  kb::PixyLine<Link> line_;
};
