#include "core/rotation.hpp"

#include <cmath>

namespace sinew {
namespace {

Quat unit(Quat q) {
    const float size = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return {q.x / size, q.y / size, q.z / size, q.w / size};
}

}  // namespace

Quat operator*(Quat a, Quat b) {
    const Vec3 u{a.x, a.y, a.z}, v{b.x, b.y, b.z};
    const Vec3 w = v * a.w + u * b.w + cross(u, v);
    return unit({w.x, w.y, w.z, a.w * b.w - dot(u, v)});
}

Quat inverse(Quat q) {
    return {-q.x, -q.y, -q.z, q.w};
}

Vec3 rotate(Quat q, Vec3 v) {
    const Vec3 u{q.x, q.y, q.z};
    return v + 2 * cross(u, cross(u, v) + v * q.w);
}

Quat rotation_about(Vec3 axis, float angle) {
    const Vec3 u = axis * std::sin(angle / 2);
    return {u.x, u.y, u.z, std::cos(angle / 2)};
}

Quat rotation_between(Vec3 from, Vec3 to) {
    const Vec3 a = normalized(from), b = normalized(to);
    if (dot(a, b) < -0.999999F) return rotation_about(perpendicular(a), pi);
    const Vec3 u = cross(a, b);
    return unit({u.x, u.y, u.z, 1 + dot(a, b)});
}

Quat rotation_to_axes(Vec3 x, Vec3 y, Vec3 z) {
    // Shepperd's method: solve for the largest component, which is the well-conditioned one.
    const float trace = x.x + y.y + z.z;
    if (trace > 0) return unit({y.z - z.y, z.x - x.z, x.y - y.x, 1 + trace});
    if (x.x >= y.y && x.x >= z.z) return unit({1 + 2 * x.x - trace, x.y + y.x, x.z + z.x, y.z - z.y});
    if (y.y >= z.z) return unit({x.y + y.x, 1 + 2 * y.y - trace, y.z + z.y, z.x - x.z});
    return unit({x.z + z.x, y.z + z.y, 1 + 2 * z.z - trace, x.y - y.x});
}

Affine operator*(const Affine& a, const Affine& b) {
    return {map_vector(a, b.x), map_vector(a, b.y), map_vector(a, b.z), map_point(a, b.origin)};
}

Affine inverse(const Affine& m) {
    const float determinant = dot(m.x, cross(m.y, m.z));
    const Vec3 r = cross(m.y, m.z) / determinant, s = cross(m.z, m.x) / determinant, t = cross(m.x, m.y) / determinant;
    return {
        {r.x, s.x, t.x}, {r.y, s.y, t.y}, {r.z, s.z, t.z}, -Vec3{dot(r, m.origin), dot(s, m.origin), dot(t, m.origin)}};
}

Affine rigid_transform(Quat orientation, Vec3 position) {
    return {rotate(orientation, {1, 0, 0}), rotate(orientation, {0, 1, 0}), rotate(orientation, {0, 0, 1}), position};
}

}  // namespace sinew
