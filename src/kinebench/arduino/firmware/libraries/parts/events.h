// Filling in Adafruit's Unified Sensor types, whether they are ours or the sketch's own copy.
#pragma once

#include <Adafruit_Sensor.h>

namespace kb {

inline sensors_event_t event_of(int32_t id, int type, float x, float y = 0, float z = 0) {
  sensors_event_t event = {};
  event.version = sizeof event;
  event.sensor_id = id;
  event.type = type;
  event.timestamp = millis();
  event.data[0] = x;
  event.data[1] = y;
  event.data[2] = z;
  return event;
}

inline sensor_t sensor_of(int32_t id, int type, const char* name) {
  sensor_t sensor = {};
  strncpy(sensor.name, name, sizeof sensor.name - 1);
  sensor.version = 1;
  sensor.sensor_id = id;
  sensor.type = type;
  return sensor;
}

}  // namespace kb
