#include "skeleton/trace/path.hpp"

#include <algorithm>
#include <limits>

namespace sinew {
namespace {

PathPoint mix(const PathPoint& a, const PathPoint& b, float t) {
    return {lerp(a.at, b.at, t), a.depth + (b.depth - a.depth) * t, a.wide + (b.wide - a.wide) * t,
            a.girth + (b.girth - a.girth) * t, a.along + (b.along - a.along) * t};
}

}  // namespace

Path::Path(std::vector<PathPoint> points) : points_(std::move(points)) {
    if (points_.empty()) points_.emplace_back();
    points_[0].along = 0;
    for (std::size_t k = 1; k < points_.size(); ++k) {
        points_[k].along = points_[k - 1].along + distance(points_[k - 1].at, points_[k].at);
    }
}

Path Path::through(const std::vector<Vec3>& corners) {
    std::vector<PathPoint> points;
    points.reserve(corners.size());
    for (const Vec3 corner : corners) points.push_back({corner});
    return Path(std::move(points));
}

PathPoint Path::point(float along) const {
    const auto after = std::ranges::upper_bound(points_, along, {}, &PathPoint::along);
    if (after == points_.begin()) return points_.front();
    if (after == points_.end()) return points_.back();
    const PathPoint& before = *(after - 1);
    return mix(before, *after, (along - before.along) / (after->along - before.along));
}

PathPoint Path::mean(float from, float to) const {
    constexpr int samples = 12;
    PathPoint result;
    for (int k = 0; k < samples; ++k) {
        const auto count = static_cast<float>(k + 1);
        result = mix(result, point(from + (to - from) * (count - 0.5F) / samples), 1 / count);
    }
    return result;
}

float Path::nearest(Vec3 target) const {
    float found = 0, least = std::numeric_limits<float>::max();
    for (std::size_t k = 1; k < points_.size(); ++k) {
        const PathPoint near =
            mix(points_[k - 1], points_[k], segment_parameter(target, points_[k - 1].at, points_[k].at));
        if (const float gap = squared_length(near.at - target); gap < least) {
            least = gap;
            found = near.along;
        }
    }
    return found;
}

Path Path::between(float from, float to) const {
    const float low = std::min(from, to), high = std::max(from, to);
    std::vector<PathPoint> part{point(low)};
    for (const PathPoint& p : points_) {
        if (p.along > low && p.along < high) part.push_back(p);
    }
    part.push_back(point(high));
    if (to < from) std::ranges::reverse(part);
    return Path(std::move(part));
}

Path Path::then(const Path& next) const {
    std::vector<PathPoint> both = points_;
    both.insert(both.end(), next.points_.begin(), next.points_.end());
    return Path(std::move(both));
}

Path Path::mapped(const Affine& map) const {
    std::vector<PathPoint> points = points_;
    for (PathPoint& p : points) p.at = map_point(map, p.at);
    return Path(std::move(points));
}

}  // namespace sinew
