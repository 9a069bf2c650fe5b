// A line through the body, with the body's girth along it.
#pragma once

#include <vector>

#include "kernels/vec_math.hpp"

namespace sinew {

/// All in body lengths.
struct PathPoint {
    Vec3 at;
    float depth = 0;  ///< The radius of the largest ball that fits here.
    float wide = 0;   ///< Half the greatest diameter of the cross-section.
    float girth = 0;  ///< The radius of a round limb with as much volume. On a wing it far exceeds the depth.
    float along = 0;  ///< Arc length from the path's start.
};

/// A polyline addressed by arc length. It has at least one point; an arc length beyond either end means that end.
class Path {
public:
    Path() : points_(1) {}
    explicit Path(std::vector<PathPoint> points);

    /// Straight runs between `corners`, with no girth.
    static Path through(const std::vector<Vec3>& corners);

    [[nodiscard]] const std::vector<PathPoint>& points() const { return points_; }
    [[nodiscard]] float length() const { return points_.back().along; }
    [[nodiscard]] Vec3 start() const { return points_.front().at; }
    [[nodiscard]] Vec3 end() const { return points_.back().at; }

    [[nodiscard]] PathPoint point(float along) const;
    [[nodiscard]] Vec3 at(float along) const { return point(along).at; }
    [[nodiscard]] Vec3 at_share(float share) const { return at(share * length()); }

    /// The unit chord from `from` to `to`.
    [[nodiscard]] Vec3 direction(float from, float to) const { return normalized(at(to) - at(from)); }

    /// The mean of each field between two arc lengths.
    [[nodiscard]] PathPoint mean(float from, float to) const;

    /// The arc length of the point nearest to `target`.
    [[nodiscard]] float nearest(Vec3 target) const;

    /// The part between two arc lengths; it runs backwards if `to` is the lesser.
    [[nodiscard]] Path between(float from, float to) const;
    [[nodiscard]] Path reversed() const { return between(length(), 0); }

    /// This path, a straight run to the start of `next`, and `next`.
    [[nodiscard]] Path then(const Path& next) const;

    /// The same path in another space. Its depths and girths stay as they are.
    [[nodiscard]] Path mapped(const Affine& map) const;

    /// The arc length in [from, to] at which `value(point)` is greatest, to within a two-hundredth of a body length.
    template <typename Value>
    [[nodiscard]] float best(float from, float to, const Value& value) const {
        const int steps = static_cast<int>((to - from) * 200) + 1;
        float found = from, most = value(point(from));
        for (int step = 1; step <= steps; ++step) {
            const float along = from + (to - from) * static_cast<float>(step) / static_cast<float>(steps);
            if (const float here = value(point(along)); here > most) {
                most = here;
                found = along;
            }
        }
        return found;
    }

    /// The first arc length from `from` on at which `test(point)` holds, or the length if it never does.
    template <typename Test>
    [[nodiscard]] float first(float from, const Test& test) const {
        for (const PathPoint& p : points_) {
            if (p.along >= from && test(p)) return p.along;
        }
        return length();
    }

private:
    std::vector<PathPoint> points_;
};

inline Vec3 mirrored(Vec3 point) {
    return {-point.x, point.y, point.z};
}
inline constexpr Affine mirror_map{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {}};

}  // namespace sinew
