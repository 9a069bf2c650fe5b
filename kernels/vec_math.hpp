// Vector arithmetic that compiles for host and device.
#pragma once

#include <cmath>

#include "sinew/geometry.hpp"

#ifdef __CUDACC__
#define SINEW_HD __host__ __device__
#else
#define SINEW_HD
#endif

namespace sinew {

SINEW_HD inline Vec3 operator+(Vec3 a, Vec3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
SINEW_HD inline Vec3 operator-(Vec3 a, Vec3 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
SINEW_HD inline Vec3 operator-(Vec3 a) {
    return {-a.x, -a.y, -a.z};
}
SINEW_HD inline Vec3 operator*(Vec3 a, float s) {
    return {a.x * s, a.y * s, a.z * s};
}
SINEW_HD inline Vec3 operator*(float s, Vec3 a) {
    return a * s;
}
SINEW_HD inline Vec3 operator/(Vec3 a, float s) {
    return {a.x / s, a.y / s, a.z / s};
}
SINEW_HD inline Vec3& operator+=(Vec3& a, Vec3 b) {
    return a = a + b;
}
SINEW_HD inline Vec3& operator-=(Vec3& a, Vec3 b) {
    return a = a - b;
}
SINEW_HD inline bool operator==(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

SINEW_HD inline float dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
SINEW_HD inline Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
SINEW_HD inline float squared_length(Vec3 a) {
    return dot(a, a);
}
SINEW_HD inline float length(Vec3 a) {
    return sqrtf(dot(a, a));
}
SINEW_HD inline float distance(Vec3 a, Vec3 b) {
    return length(a - b);
}
SINEW_HD inline Vec3 lerp(Vec3 a, Vec3 b, float t) {
    return a + (b - a) * t;
}

/// The unit vector along `a`, or zero if `a` is.
SINEW_HD inline Vec3 normalized(Vec3 a) {
    const float size = length(a);
    return size > 0 ? a / size : Vec3{};
}

/// Some unit vector at right angles to `v`.
SINEW_HD inline Vec3 perpendicular(Vec3 v) {
    const Vec3 side = fabsf(v.x) > fabsf(v.z) ? Vec3{-v.y, v.x, 0} : Vec3{0, -v.z, v.y};
    return squared_length(side) > 0 ? normalized(side) : Vec3{1, 0, 0};
}

SINEW_HD inline Vec3 lowest(Vec3 a, Vec3 b) {
    return {a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z};
}
SINEW_HD inline Vec3 highest(Vec3 a, Vec3 b) {
    return {a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z};
}

/// How far along the segment from `a` to `b`, from 0 to 1, lies the point nearest to `p`.
SINEW_HD inline float segment_parameter(Vec3 p, Vec3 a, Vec3 b) {
    const float span = squared_length(b - a);
    const float t = span > 0 ? dot(p - a, b - a) / span : 0;
    return t < 0 ? 0 : (t > 1 ? 1 : t);
}

SINEW_HD inline Vec3 nearest_on_segment(Vec3 p, Vec3 a, Vec3 b) {
    return lerp(a, b, segment_parameter(p, a, b));
}

/// An affine map: the images of the three axes, and of the origin.
struct Affine {
    Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin;
};

SINEW_HD inline Vec3 map_vector(const Affine& m, Vec3 v) {
    return m.x * v.x + m.y * v.y + m.z * v.z;
}
SINEW_HD inline Vec3 map_point(const Affine& m, Vec3 p) {
    return map_vector(m, p) + m.origin;
}

}  // namespace sinew
