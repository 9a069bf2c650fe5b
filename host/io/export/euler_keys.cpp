#include "io/export/euler_keys.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "io/gltf/node_matrix.hpp"

namespace sinew {
namespace {

using DoubleQuat = std::array<double, 4>;
constexpr double degrees_a_radian = 180 / std::numbers::pi;

/// The unit quaternion halfway along the short arc.
DoubleQuat halfway(const DoubleQuat& a, const DoubleQuat& b) {
    const double cosine = std::inner_product(a.begin(), a.end(), b.begin(), 0.0),
                 size = std::sqrt(2 + 2 * std::abs(cosine));
    DoubleQuat middle{};
    for (int k = 0; k < 4; ++k) middle[k] = (a[k] + std::copysign(1.0, cosine) * b[k]) / size;
    return middle;
}

/// Adds the keys that follow the last one, which has the rotation `from`, up to `to` at `time`.
void append_arc(const DoubleQuat& from, const DoubleQuat& to, double time, int splits, std::vector<EulerKey>& keys) {
    constexpr double most_deviation = 0.25;  // Degrees.
    const EulerKey last = keys.back();
    const DoubleQuat middle = halfway(from, to);
    const EulerAngles between = euler_angles(middle, last.angles), end = euler_angles(to, between);
    bool deviates = false;
    for (int k = 0; k < 3; ++k)
        deviates = deviates || std::abs((last.angles[k] + end[k]) / 2 - between[k]) > most_deviation;
    if (!deviates || splits == 0) return keys.push_back({time, end});
    append_arc(from, middle, (last.time + time) / 2, splits - 1, keys);
    append_arc(middle, to, time, splits - 1, keys);
}

}  // namespace

EulerAngles euler_angles(const std::array<double, 4>& rotation, const EulerAngles& near) {
    constexpr double locked = 1e-6;  // The cosine of Y below which X and Z rotate about one axis.
    const auto [x, y, z, origin] = matrix_of(NodePose{.rotation = rotation}).columns;
    const double cosine = std::hypot(x[0], x[1]);
    const double about_z = cosine < locked ? near[2] / degrees_a_radian : std::atan2(x[1], x[0]);
    // X is read after Z is undone, so that it makes up for whatever Z was chosen.
    const double sine_z = std::sin(about_z), cosine_z = std::cos(about_z);
    const double about_x = std::atan2(sine_z * z[0] - cosine_z * z[1], cosine_z * y[1] - sine_z * y[0]);
    EulerAngles first{about_x * degrees_a_radian, std::atan2(-x[2], cosine) * degrees_a_radian,
                      about_z * degrees_a_radian};
    EulerAngles second{first[0] + 180, 180 - first[1], first[2] + 180};
    const auto unwrap = [&](EulerAngles& angles) {
        double gap = 0;
        for (int k = 0; k < 3; ++k) {
            angles[k] = near[k] + std::remainder(angles[k] - near[k], 360);
            gap += std::abs(angles[k] - near[k]);
        }
        return gap;
    };
    return unwrap(first) <= unwrap(second) ? first : second;
}

std::vector<EulerKey> euler_keys(const std::array<double, 4>& rest, const std::vector<double>& times,
                                 const std::vector<std::array<double, 4>>& rotations) {
    constexpr int most_splits = 5;
    const NodeMatrix from_rest = inverse(matrix_of(NodePose{.rotation = rest}));
    std::vector<EulerKey> keys;
    DoubleQuat last{};
    for (std::size_t k = 0; k < times.size(); ++k) {
        const DoubleQuat relative = pose_of(from_rest * matrix_of(NodePose{.rotation = rotations[k]})).rotation;
        if (k == 0) keys.push_back({times[0], euler_angles(relative, {})});
        if (k > 0) append_arc(last, relative, times[k], most_splits, keys);
        last = relative;
    }
    return keys;
}

}  // namespace sinew
