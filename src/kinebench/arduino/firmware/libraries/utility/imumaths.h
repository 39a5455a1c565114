// The vectors, matrices and quaternions that come with Adafruit_BNO055.
#pragma once

#include <math.h>
#include <stdint.h>

namespace imu {

template <uint8_t N>
class Vector {
 public:
  Vector() {}
  template <class... Rest>
  Vector(double first, Rest... rest) : parts_{first, static_cast<double>(rest)...} {}

  uint8_t n() const { return N; }
  double& operator[](int i) { return parts_[i]; }
  double operator[](int i) const { return parts_[i]; }
  double& operator()(int i) { return parts_[i]; }
  double operator()(int i) const { return parts_[i]; }
  double& x() { return parts_[0]; }
  double& y() { return parts_[1]; }
  double& z() { return parts_[2]; }
  double x() const { return parts_[0]; }
  double y() const { return parts_[1]; }
  double z() const { return parts_[2]; }

  double dot(const Vector& other) const {
    double sum = 0;
    for (int i = 0; i < N; i++) sum += parts_[i] * other[i];
    return sum;
  }
  Vector cross(const Vector& v) const {
    return {y() * v.z() - z() * v.y(), z() * v.x() - x() * v.z(), x() * v.y() - y() * v.x()};
  }
  Vector scale(double factor) const {
    Vector scaled = *this;
    for (double& part : scaled.parts_) part *= factor;
    return scaled;
  }
  Vector operator+(Vector other) const {
    for (int i = 0; i < N; i++) other[i] += parts_[i];
    return other;
  }
  Vector operator-(const Vector& other) const { return *this + other.invert(); }
  Vector operator*(double factor) const { return scale(factor); }
  Vector operator/(double divisor) const { return scale(1 / divisor); }
  Vector invert() const { return scale(-1); }
  double magnitude() const { return sqrt(dot(*this)); }
  void normalize() {
    if (magnitude() > 0) *this = *this / magnitude();
  }
  void toDegrees() { *this = scale(180 / M_PI); }
  void toRadians() { *this = scale(M_PI / 180); }

 private:
  double parts_[N] = {};
};

template <uint8_t N>
class Matrix {
 public:
  double& cell(int row, int column) { return rows_[row][column]; }
  double cell(int row, int column) const { return rows_[row][column]; }
  double& operator()(int row, int column) { return cell(row, column); }
  double operator()(int row, int column) const { return cell(row, column); }
  Vector<N> row_to_vector(int row) const { return rows_[row]; }
  Vector<N> col_to_vector(int column) const { return transpose().rows_[column]; }
  void vector_to_row(const Vector<N>& v, int row) { rows_[row] = v; }
  void vector_to_col(const Vector<N>& v, int column) {
    for (int row = 0; row < N; row++) cell(row, column) = v[row];
  }

  Matrix transpose() const {
    Matrix turned;
    for (int row = 0; row < N; row++) turned.vector_to_col(rows_[row], row);
    return turned;
  }
  Matrix operator+(Matrix other) const {
    for (int row = 0; row < N; row++) other.rows_[row] = other.rows_[row] + rows_[row];
    return other;
  }
  Matrix operator-(const Matrix& other) const { return *this + other * -1; }
  Matrix operator*(double factor) const {
    Matrix scaled = *this;
    for (Vector<N>& row : scaled.rows_) row = row * factor;
    return scaled;
  }
  Matrix operator*(const Matrix& other) const {
    Matrix product;
    for (int row = 0; row < N; row++)
      for (int k = 0; k < N; k++)
        product.rows_[row] = product.rows_[row] + other.rows_[k] * cell(row, k);
    return product;
  }
  double trace() const {
    double sum = 0;
    for (int i = 0; i < N; i++) sum += cell(i, i);
    return sum;
  }

 private:
  Vector<N> rows_[N];
};

class Quaternion {
 public:
  Quaternion() {}
  Quaternion(double w, double x, double y, double z) : w_(w), v_(x, y, z) {}
  Quaternion(double w, const Vector<3>& v) : w_(w), v_(v) {}

  double& w() { return w_; }
  double& x() { return v_.x(); }
  double& y() { return v_.y(); }
  double& z() { return v_.z(); }
  double w() const { return w_; }
  double x() const { return v_.x(); }
  double y() const { return v_.y(); }
  double z() const { return v_.z(); }

  Quaternion scale(double factor) const { return {w_ * factor, v_ * factor}; }
  Quaternion conjugate() const { return {w_, v_.invert()}; }
  Quaternion operator+(const Quaternion& q) const { return {w_ + q.w_, v_ + q.v_}; }
  Quaternion operator-(const Quaternion& q) const { return {w_ - q.w_, v_ - q.v_}; }
  Quaternion operator*(double factor) const { return scale(factor); }
  Quaternion operator/(double divisor) const { return scale(1 / divisor); }
  Quaternion operator*(const Quaternion& q) const {
    return {w_ * q.w_ - v_.dot(q.v_), q.v_ * w_ + v_ * q.w_ + v_.cross(q.v_)};
  }
  double magnitude() const { return sqrt(w_ * w_ + v_.dot(v_)); }
  void normalize() { *this = *this / magnitude(); }

  Vector<3> rotateVector(const Vector<3>& v) const {
    return (*this * Quaternion(0, v) * conjugate()).v_;
  }
  Vector<3> rotateVector(const Vector<2>& v) const {
    return rotateVector(Vector<3>(v.x(), v.y(), 0));
  }

  void fromAxisAngle(const Vector<3>& axis, double angle) {
    *this = {cos(angle / 2), axis * sin(angle / 2)};
  }
  void toAxisAngle(Vector<3>& axis, double& angle) const {
    if (v_.magnitude() == 0) return;
    axis = v_ / v_.magnitude();
    angle = 2 * acos(w_);
  }
  Vector<3> toAngularVelocity(double seconds) const {
    return ((Quaternion() - *this) * (2 / seconds) * *this).v_;
  }

  Matrix<3> toMatrix() const {
    Matrix<3> rotation;
    for (int column = 0; column < 3; column++) {
      Vector<3> unit;
      unit[column] = 1;
      rotation.vector_to_col(rotateVector(unit), column);
    }
    return rotation;
  }

  // Radians about z, then y, then x. So x() of the result is the yaw.
  Vector<3> toEuler() const {
    Matrix<3> r = (*this / magnitude()).toMatrix();
    return {atan2(r(1, 0), r(0, 0)), asin(-r(2, 0)), atan2(r(2, 1), r(2, 2))};
  }

 private:
  double w_ = 1;
  Vector<3> v_;
};

}  // namespace imu
