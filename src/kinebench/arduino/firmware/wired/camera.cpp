// A colour camera's view of the ball and the goals, as a Pixy2's blocks.
#include "board/parts.h"
#include "kb/calls.h"

namespace kb {

namespace {

constexpr int FRAME_WIDTH = 316, FRAME_HEIGHT = 208;
constexpr float LENS_HEIGHT = 0.12f, MIRROR_HALF_WAY = 0.5f;

// A servo turns at a steady rate. Angles are in radians from its middle.
struct Servo {
  static constexpr float RATE = 60 * DEG_TO_RAD / 0.12;  // a small servo's, as an estimate

  float angle() const {
    float reach = RATE * (now - since) / SECOND;
    return constrain(to, from - reach, from + reach);
  }
  void aim(uint32_t position) {
    from = angle();
    to = span * (min(position, 1000U) / 1000.0f - 0.5f);
    since = now;
  }

  float span, from, to;
  Nanos since;
};

struct Target {
  int signature;
  float width, height;  // m
};

Target targets[3];  // the ball, the goal and the robot's own goal
float view;         // radians; 0 with no camera
float rotation;     // of the picture in a mirror, counter-clockwise
bool is_flipped;
float centre[] = {FRAME_WIDTH / 2.0f, FRAME_HEIGHT / 2.0f};
const double *bearings, *distances;
Servo pan, tilt;

void wire_camera(Values values) {
  view = values.real("view");
  rotation = values.real("rotation");
  is_flipped = values.whole("hmirror");
  if (view > PI) values.list("centre", centre);
  pan.span = values.real("pan");
  tilt.span = values.real("tilt");
  bearings = values.reading("blob_bearings");
  distances = values.reading("blob_distances");
  float size = values.real("ball_size");
  float width = values.real("goal_width"), height = values.real("goal_height");
  targets[0] = {values.whole("ball"), size, size};
  targets[1] = {values.whole("goal"), width, height};
  targets[2] = {values.whole("own_goal"), width, height};
}

WIRING(camera, wire_camera);

uint16_t pixels(float value, int size) { return constrain(lroundf(value), 1, size - 1); }

int area(const CameraBlock& block) { return block.width * block.height; }

float depression_of(const Target& target, float distance) {
  return atanf((LENS_HEIGHT - target.height / 2) / distance);
}

// How the camera is mounted is not known, so only its tilt takes a thing out above or below.
bool is_in_view(const Target& target, float bearing, float distance) {
  if (view > PI) return fabsf(bearing) <= view / 2 + 1e-6f;
  float depression = depression_of(target, distance);
  float half_height = max(view / 2 * FRAME_HEIGHT / FRAME_WIDTH, fabsf(depression));
  return fabsf(bearing) <= view / 2 + 1e-6f && fabsf(depression - tilt.angle()) <= half_height;
}

CameraBlock block_of(const Target& target, float bearing, float distance) {
  float x, y, per_radian;
  if (view > PI) {
    // It looks up into a mirror: the robot is at the centre, and ahead is up.
    per_radian = FRAME_HEIGHT / 2.0f * distance / (distance + MIRROR_HALF_WAY);
    float angle = rotation + (is_flipped ? -bearing : bearing);
    x = -per_radian * sinf(angle);
    y = -per_radian * cosf(angle);
  } else {
    per_radian = FRAME_WIDTH / view;
    x = -per_radian * bearing;
    y = per_radian * (depression_of(target, distance) - tilt.angle());
  }
  return {uint16_t(target.signature), pixels(centre[0] + x, FRAME_WIDTH),
          pixels(centre[1] + y, FRAME_HEIGHT),
          pixels(2 * per_radian * atanf(target.width / 2 / distance), FRAME_WIDTH),
          pixels(2 * per_radian * atanf(target.height / 2 / distance), FRAME_HEIGHT)};
}

}  // namespace

void aim_camera(uint32_t pan_position, uint32_t tilt_position) {
  pan.aim(pan_position);
  tilt.aim(tilt_position);
}

int32_t camera_blocks(CameraBlock blocks[3]) {
  if (!view) {
    warn("The sketch asks a camera, but none is wired. Add [board.camera].");
    return -1;
  }
  int count = 0;
  for (int i = 0; i < 3; i++) {
    float bearing = remainderf(radians(bearings[i]) - pan.angle(), TWO_PI);
    if (!targets[i].signature || !is_in_view(targets[i], bearing, distances[i])) continue;
    CameraBlock block = block_of(targets[i], bearing, distances[i]);
    int place = count++;
    for (; place && area(blocks[place - 1]) < area(block); place--) {
      blocks[place] = blocks[place - 1];
    }
    blocks[place] = block;
  }
  return count;
}

}  // namespace kb
