#include "skeleton/trace/bends.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace sinew::skeleton {
namespace {

constexpr int stations = 49;
using StationCosts = std::array<float, stations>;

/// For each two stations, the squared distance from the path between them to their chord, summed.
std::vector<StationCosts> chord_misfits(const std::array<PathPoint, stations>& points) {
    std::vector<StationCosts> misfits(stations);
    for (int from = 0; from < stations; ++from) {
        for (int to = from + 2; to < stations; ++to) {
            const Vec3 along = normalized(points[to].at - points[from].at);
            for (int k = from + 1; k < to; ++k) {
                misfits[from][to] += squared_length(cross(points[k].at - points[from].at, along));
            }
        }
    }
    return misfits;
}

}  // namespace

// The best polyline, by dynamic programming over the stations.
std::vector<Vec3> cut_at_bends(const Path& path, const std::vector<float>& shares, float freedom) {
    constexpr float tolerated_misfit = 0.0045F;  // Of the length. Straying this far costs as much as using all freedom.
    constexpr float narrowing_pull = 4;          // So a joint goes its full freedom to where the limb is 25% thinner.
    constexpr int neighbourhood = 5;
    const float length = std::max(path.length(), 1e-6F);
    std::array<PathPoint, stations> points;
    for (int k = 0; k < stations; ++k) points[k] = path.point(length * static_cast<float>(k) / (stations - 1));
    const std::vector<StationCosts> misfits = chord_misfits(points);
    const float misfit_weight = 1 / (stations * tolerated_misfit * tolerated_misfit * length * length);

    const std::size_t count = shares.size() + 1;
    StationCosts costs;
    costs.fill(std::numeric_limits<float>::infinity());
    costs[0] = 0;
    std::vector<std::array<int, stations>> before(count);
    for (std::size_t joint = 0; joint < count; ++joint) {
        const float share = joint < shares.size() ? shares[joint] : 1;
        // No bone shrinks below half of its expected length.
        const int shortest =
            std::max(static_cast<int>((share - (joint > 0 ? shares[joint - 1] : 0)) * stations * 0.4F), 1);
        StationCosts next;
        next.fill(std::numeric_limits<float>::infinity());
        for (int to = shortest; to < stations; ++to) {
            const float off = (static_cast<float>(to) / (stations - 1) - share) / freedom;
            const float around = std::min(points[std::max(to - neighbourhood, 0)].depth,
                                          points[std::min(to + neighbourhood, stations - 1)].depth);
            const float narrowing = std::max(around - points[to].depth, 0.0F) / (around + 0.01F);
            for (int from = 0; from <= to - shortest; ++from) {
                const float cost =
                    costs[from] + misfit_weight * misfits[from][to] + off * off - narrowing_pull * narrowing;
                if (cost >= next[to]) continue;
                next[to] = cost;
                before[joint][to] = from;
            }
        }
        costs = next;
    }
    std::vector<Vec3> corners(count + 1, points[0].at);
    for (std::size_t joint = count, at = stations - 1; joint > 0; at = before[--joint][at])
        corners[joint] = points[at].at;
    return corners;
}

std::vector<Vec3> cut_at_bends(const Path& path, int bones) {
    std::vector<float> shares;
    for (int k = 1; k < bones; ++k) shares.push_back(static_cast<float>(k) / static_cast<float>(bones));
    return cut_at_bends(path, shares, 0.27F / static_cast<float>(bones));
}

std::vector<Vec3> cut_where_bent(const Path& path, int least, int most) {
    const float close = 0.035F * path.length() + 0.004F;
    for (int bones = least;; ++bones) {
        std::vector<Vec3> corners = cut_at_bends(path, bones);
        const Path bone_line = Path::through(corners);
        const auto followed = [&](const PathPoint& p) {
            return distance(p.at, bone_line.at(bone_line.nearest(p.at))) < close;
        };
        if (bones >= most || std::ranges::all_of(path.points(), followed)) return corners;
    }
}

std::vector<Vec3> cut_evenly(const Path& path, int bones) {
    std::vector<Vec3> corners;
    for (int k = 0; k <= bones; ++k)
        corners.push_back(path.at_share(static_cast<float>(k) / static_cast<float>(bones)));
    return corners;
}

int bones_in(float length, float bone_length, int most) {
    return std::clamp(static_cast<int>(std::lround(length / bone_length)), 1, most);
}

}  // namespace sinew::skeleton
