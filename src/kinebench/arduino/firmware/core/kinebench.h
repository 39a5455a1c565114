// What a library's stand-in needs of the emulated board, beyond the Arduino core.
#pragma once

#include <math.h>
#include <stdint.h>

#include "WString.h"

namespace kb {

// Lets simulated time pass, as the work that a stand-in skips would.
void spend_ns(uint64_t nanoseconds);

// Tells the user once, in the run's warnings.
void warn(const char* text);
inline void warn(const String& text) { warn(text.c_str()); }

struct CanFrame {
  uint32_t id;
  uint8_t length;
  uint8_t data[8];
};

// All CAN controllers share one bus, at 1 Mbit/s. A motor's reply takes a moment to come.
void can_send(const CanFrame& frame);
int can_available();
bool can_receive(CanFrame& frame);

// The number that `HardwareSerial` takes for a software port.
constexpr int software_port(uint8_t rx_pin) { return 256 + rx_pin; }

// Repeats a pulse on a pin, as for a servo or an ESC. 0 ends it.
void servo_pulse(uint8_t pin, int microseconds);

// Quadrature counts since the start. They rise with a positive command if `a` is the pin that the
// scenario lists first. 0 if no encoder is wired there.
int32_t encoder_count(uint8_t a, uint8_t b);

// Marks a pin as that of an LED strip, a display or a buzzer, which needs no wiring.
void decorative_pin(uint8_t pin);

// Calls `handler` as an interrupt, every period. `owner` is any address that names the timer.
bool start_timer(const void* owner, void (*handler)(), double period_us);
void stop_timer(const void* owner);

// In a Pixy2's frame of 316 by 208 pixels.
struct CameraBlock {
  uint16_t signature, x, y, width, height;
};

// Fills in up to three blocks, the largest first. Gives their number, or -1 with no camera wired.
int camera_blocks(CameraBlock blocks[3]);

constexpr float gravity = 9.80665f, room_celsius = 25;

// x is forward, y left and z up.
struct Triple {
  float x, y, z;
};

// The two parts of a quaternion that are not zero on a flat floor.
struct Turn {
  explicit Turn(float angle) : w(cosf(angle * M_PI / 360)), z(sinf(angle * M_PI / 360)) {}
  float w, z;
};

// The robot's motion as a level chip senses it.
struct Motion {
  float yaw;        // degrees, counter-clockwise, 0 at the start
  float turn_rate;  // degrees a second
  Triple linear;    // m/s², without gravity

  Triple acceleration() const { return {linear.x, linear.y, gravity}; }

  // In µT, as in middle latitudes. North is the way that the robot faced at the start.
  Triple magnetic_field() const {
    float north = -yaw * M_PI / 180;
    return {20 * cosf(north), 20 * sinf(north), -45};
  }
};

Motion motion();

// A reading as a chip gives it: whole, and held at the end of its range.
inline int16_t counts(float value) { return lroundf(fmaxf(-32768, fminf(value, 32767))); }

}  // namespace kb
