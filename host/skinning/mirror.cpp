#include "skinning/mirror.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/parallel.hpp"

namespace sinew {
namespace {

/// Matching distances, in body lengths. Artists often place each side's joints by hand.
constexpr float joint_tolerance = 0.004F, point_tolerance = 1e-4F;

/// The cell size of the spatial hash.
constexpr float cell_size = 0.001F;

/// Only this many points of a cell are searched, which bounds the work on any mesh.
constexpr std::size_t max_points_per_cell = 256;

/// Mirrored points whose weights differ by more than this L1 distance have different surroundings, and are not copied.
constexpr float copy_tolerance = 0.25F;

Vec3 reflected(Vec3 point) {
    return {-point.x, point.y, point.z};
}

/// Keeps only the matches that are mutual.
std::vector<std::uint32_t> mutual_matches(const std::vector<std::uint32_t>& matches) {
    std::vector<std::uint32_t> kept(matches.size(), no_mirror);
    for (std::uint32_t index = 0; index < matches.size(); ++index) {
        if (matches[index] != no_mirror && matches[matches[index]] == index) kept[index] = matches[index];
    }
    return kept;
}

int cell_coordinate(float value) {
    return static_cast<int>(std::clamp(value, -4.0F, 4.0F) * (1 / cell_size) + 8000.5F);
}

/// A spatial hash of the points with x < 0.
class HalfSpaceHash {
public:
    explicit HalfSpaceHash(std::span<const Vec3> points) : mask_(std::bit_ceil(points.size() / 2 + 1) - 1) {
        std::vector<std::pair<std::uint32_t, Entry>> found;
        found.reserve(points.size());
        for (std::uint32_t index = 0; index < points.size(); ++index) {
            const Vec3 p = points[index];
            if (p.x < point_tolerance)
                found.push_back(
                    {slot_of(cell_coordinate(p.x), cell_coordinate(p.y), cell_coordinate(p.z)), {p, index}});
        }
        slots_ = Csr<Entry>(mask_ + 1, [&](const auto& add) {
            for (const auto& [slot, entry] : found) add(slot, entry);
        });
    }

    /// The nearest within `point_tolerance`, or `no_mirror`.
    [[nodiscard]] std::uint32_t nearest(Vec3 p) const {
        constexpr float exact = point_tolerance / 20;
        std::uint32_t best = no_mirror;
        float min_gap = point_tolerance * point_tolerance;
        const auto search = [&](int x, int y, int z) {
            const std::span<const Entry> near = slots_[slot_of(x, y, z)];
            for (const Entry& entry : near.first(std::min(near.size(), max_points_per_cell))) {
                const float gap = squared_length(entry.point - p);
                best = gap < min_gap ? entry.index : best;
                min_gap = std::min(min_gap, gap);
            }
        };
        search(cell_coordinate(p.x), cell_coordinate(p.y), cell_coordinate(p.z));
        if (min_gap < exact * exact) return best;
        for (int z = cell_coordinate(p.z - point_tolerance); z <= cell_coordinate(p.z + point_tolerance); ++z) {
            for (int y = cell_coordinate(p.y - point_tolerance); y <= cell_coordinate(p.y + point_tolerance); ++y) {
                for (int x = cell_coordinate(p.x - point_tolerance); x <= cell_coordinate(p.x + point_tolerance); ++x)
                    search(x, y, z);
            }
        }
        return best;
    }

    /// Prefetches for two later calls of `nearest`.
    void prefetch(Vec3 soon, Vec3 later) const {
        slots_.prefetch_items(slot_of(cell_coordinate(soon.x), cell_coordinate(soon.y), cell_coordinate(soon.z)));
        slots_.prefetch_offset(slot_of(cell_coordinate(later.x), cell_coordinate(later.y), cell_coordinate(later.z)));
    }

private:
    struct Entry {
        Vec3 point;
        std::uint32_t index = 0;
    };
    [[nodiscard]] std::uint32_t slot_of(int x, int y, int z) const {
        return (x * 73856093U ^ y * 19349663U ^ z * 83492791U) & mask_;
    }

    std::uint32_t mask_;
    Csr<Entry> slots_;
};

}  // namespace

/// Heads must match. Tails, which are often estimated, only distinguish bones that share a head.
std::vector<std::uint32_t> mirror_bones(std::span<const Bone> bones) {
    const auto middle = [](const Bone& bone) {
        Vec3 sum;
        for (const Segment& segment : bone.segments) sum += segment.tail;
        return sum / static_cast<float>(bone.segments.size());
    };
    std::vector<std::uint32_t> matches(bones.size(), no_mirror);
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        const Vec3 head = reflected(bones[bone].head()), tail = reflected(middle(bones[bone]));
        float min_gap = joint_tolerance + bones[bone].length / 2;
        for (std::uint32_t other = 0; other < bones.size(); ++other) {
            const float apart = distance(head, bones[other].head());
            if (apart > joint_tolerance) continue;
            const float gap = apart + distance(tail, middle(bones[other]));
            if (gap < min_gap || (gap == min_gap && other == bone)) {
                min_gap = gap;
                matches[bone] = other;
            }
        }
    }
    return mutual_matches(matches);
}

std::vector<std::uint32_t> mirror_points(const Surface& surface) {
    if (!is_symmetric(surface)) return {};
    const std::vector<Vec3>& points = surface.points;
    const HalfSpaceHash table(points);
    std::vector<std::uint32_t> matches(points.size(), no_mirror);
    parallel_each(points.size(), 8192, [&](std::size_t index) {
        if (!(points[index].x > -point_tolerance)) return;
        if (index + 16 < points.size()) table.prefetch(reflected(points[index + 8]), reflected(points[index + 16]));
        matches[index] = table.nearest(reflected(points[index]));
    });
    for (std::uint32_t index = 0; index < points.size(); ++index) {
        const std::uint32_t match = matches[index];
        if (match != no_mirror && points[match].x <= -point_tolerance) matches[match] = index;
    }
    matches = mutual_matches(matches);

    // On a shell that was not modelled by mirroring, chance matches would make single points differ from their
    // neighbours.
    constexpr float min_matched_fraction = 0.9F;
    std::vector<std::uint32_t> matched(surface.shells.size());
    for (std::size_t point = 0; point < matches.size(); ++point) {
        if (matches[point] != no_mirror) ++matched[surface.shell_of[point]];
    }
    for (std::size_t point = 0; point < matches.size(); ++point) {
        const std::uint32_t shell = surface.shell_of[point];
        if (matched[shell] < min_matched_fraction * surface.shells[shell].point_count) matches[point] = no_mirror;
    }
    return matches;
}

void symmetrise(const Mirror& mirror, CoarseWeights& coarse) {
    if (mirror.points.empty()) return;
    const SkinGraph& graph = coarse.graph;
    const std::size_t count = coarse.bones.size();
    const std::vector<float> before = coarse.values;
    parallel_ranges(graph.size(), 512, [&](std::size_t begin, std::size_t end) {
        std::vector<float> image(count);
        for (std::size_t node = begin; node < end; ++node) {
            const std::uint32_t match = mirror.points[graph.points[node]];
            if (match == no_mirror) continue;
            const auto& [rows, barycentric] = graph.blends[match];
            const float *a = &before[rows[0] * count], *b = &before[rows[1] * count], *c = &before[rows[2] * count];
            for (std::size_t bone = 0; bone < count; ++bone) {
                image[bone] = a[bone] * barycentric[0] + b[bone] * barycentric[1] + c[bone] * barycentric[2];
            }
            // Averaging only the weight on matched bones preserves the sum and stays continuous.
            float* row = &coarse.values[node * count];
            float ours = 0, theirs = 0;
            for (std::size_t bone = 0; bone < count; ++bone) {
                if (mirror.bones[bone] == no_mirror) continue;
                ours += row[bone];
                theirs += image[bone];
            }
            for (std::size_t bone = 0; bone < count; ++bone) {
                if (mirror.bones[bone] == no_mirror) continue;
                row[bone] = row[bone] * (1 - theirs / 2) + image[mirror.bones[bone]] * ours / 2;
            }
        }
    });
}

void copy_mirrored(const Mirror& mirror, const Surface& surface, std::span<const Bone> bones, Weights& weights) {
    if (mirror.points.empty()) return;
    std::vector<std::uint32_t> mirror_joint(bones.back().joint + 1, no_mirror);
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        if (mirror.bones[bone] != no_mirror) mirror_joint[bones[bone].joint] = bones[mirror.bones[bone]].joint;
    }
    const std::size_t width = weights.influences;
    parallel_each(mirror.points.size(), 8192, [&](std::size_t point) {
        const std::uint32_t match = mirror.points[point];
        if (match == no_mirror || surface.points[point].x < point_tolerance || mirror.points[match] != point) return;
        const std::size_t from = point * width, to = match * width;
        float shared = 0;
        for (std::size_t slot = from; slot < from + width && weights.values[slot] > 0; ++slot) {
            const std::uint32_t joint = mirror_joint[weights.joints[slot]];
            if (joint == no_mirror) return;
            for (std::size_t other = to; other < to + width; ++other) {
                if (weights.joints[other] == joint) shared += std::min(weights.values[slot], weights.values[other]);
            }
        }
        if (2 * (1 - shared) > copy_tolerance) return;
        for (std::size_t slot = 0; slot < width; ++slot) {
            const float value = weights.values[from + slot];
            weights.values[to + slot] = value;
            weights.joints[to + slot] =
                value > 0 ? static_cast<std::uint16_t>(mirror_joint[weights.joints[from + slot]]) : 0;
        }
    });
}

}  // namespace sinew
