// The quaternion and vectors that come with I2Cdevlib's MPU6050.
#pragma once

#include <math.h>
#include <stdint.h>

struct Quaternion {
  Quaternion() {}
  Quaternion(float w, float x, float y, float z) : w(w), x(x), y(y), z(z) {}

  Quaternion getProduct(Quaternion q) const {
    return {w * q.w - x * q.x - y * q.y - z * q.z, w * q.x + x * q.w + y * q.z - z * q.y,
            w * q.y + y * q.w + z * q.x - x * q.z, w * q.z + z * q.w + x * q.y - y * q.x};
  }
  Quaternion getConjugate() const { return {w, -x, -y, -z}; }
  float getMagnitude() const { return sqrtf(w * w + x * x + y * y + z * z); }
  Quaternion getNormalized() const { return getProduct({1 / getMagnitude(), 0, 0, 0}); }
  void normalize() { *this = getNormalized(); }

  float w = 1, x = 0, y = 0, z = 0;
};

namespace kb {

template <class T>
struct Vector3 {
  Vector3() {}
  Vector3(T x, T y, T z) : x(x), y(y), z(z) {}

  float getMagnitude() const { return Quaternion(0, x, y, z).getMagnitude(); }
  Vector3 getNormalized() const { return of(Quaternion(0, x, y, z).getNormalized()); }
  Vector3 getRotated(const Quaternion* q) const {
    return of(q->getProduct(Quaternion(0, x, y, z)).getProduct(q->getConjugate()));
  }
  void normalize() { *this = getNormalized(); }
  void rotate(const Quaternion* q) { *this = getRotated(q); }

  T x = 0, y = 0, z = 0;

 private:
  static Vector3 of(Quaternion q) { return Vector3(q.x, q.y, q.z); }
};

}  // namespace kb

using VectorInt16 = kb::Vector3<int16_t>;
using VectorFloat = kb::Vector3<float>;
