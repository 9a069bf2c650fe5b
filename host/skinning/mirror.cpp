#include "skinning/mirror.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/parallel.hpp"

namespace sinew {
namespace {

/// How far from an image its twin may lie, in body lengths. Artists place the joints of each side by hand.
constexpr float joint_tolerance = 0.004F, point_tolerance = 1e-4F;

/// The side of the cubes in which points are looked up. Even on a dense mesh, one holds few.
constexpr float lookup_side = 0.001F;

/// A cube that holds more points than this is searched no further, which bounds the work on any mesh.
constexpr std::size_t most_in_cube = 256;

/// Twins whose weights are farther apart than this, from 0 to 2, are in unlike surroundings, and are not made equal.
constexpr float copy_tolerance = 0.25F;

Vec3 image_of(Vec3 point) {
    return {-point.x, point.y, point.z};
}

/// Forgets each twin that is not its twin's twin.
std::vector<std::uint32_t> mutual_twins(const std::vector<std::uint32_t>& twins) {
    std::vector<std::uint32_t> kept(twins.size(), no_twin);
    for (std::uint32_t index = 0; index < twins.size(); ++index) {
        if (twins[index] != no_twin && twins[twins[index]] == index) kept[index] = twins[index];
    }
    return kept;
}

int lookup_step(float value) {
    return static_cast<int>(std::clamp(value, -4.0F, 4.0F) * (1 / lookup_side) + 8000.5F);
}

/// The points with x < 0, by place.
class HalfTable {
public:
    explicit HalfTable(std::span<const Vec3> points) : mask_(std::bit_ceil(points.size() / 2 + 1) - 1) {
        std::vector<std::pair<std::uint32_t, Entry>> found;
        found.reserve(points.size());
        for (std::uint32_t index = 0; index < points.size(); ++index) {
            const Vec3 p = points[index];
            if (p.x < point_tolerance)
                found.push_back({slot_of(lookup_step(p.x), lookup_step(p.y), lookup_step(p.z)), {p, index}});
        }
        slots_ = Csr<Entry>(mask_ + 1, [&](const auto& add) {
            for (const auto& [slot, entry] : found) add(slot, entry);
        });
    }

    /// The nearest within `point_tolerance`, or `no_twin`.
    [[nodiscard]] std::uint32_t nearest(Vec3 p) const {
        constexpr float exact = point_tolerance / 20;
        std::uint32_t best = no_twin;
        float least = point_tolerance * point_tolerance;
        const auto search = [&](int x, int y, int z) {
            const std::span<const Entry> near = slots_[slot_of(x, y, z)];
            for (const Entry& entry : near.first(std::min(near.size(), most_in_cube))) {
                const float gap = squared_length(entry.point - p);
                best = gap < least ? entry.index : best;
                least = std::min(least, gap);
            }
        };
        search(lookup_step(p.x), lookup_step(p.y), lookup_step(p.z));
        if (least < exact * exact) return best;
        for (int z = lookup_step(p.z - point_tolerance); z <= lookup_step(p.z + point_tolerance); ++z) {
            for (int y = lookup_step(p.y - point_tolerance); y <= lookup_step(p.y + point_tolerance); ++y) {
                for (int x = lookup_step(p.x - point_tolerance); x <= lookup_step(p.x + point_tolerance); ++x)
                    search(x, y, z);
            }
        }
        return best;
    }

    /// Starts the reads for two later calls of `nearest`.
    void prefetch(Vec3 soon, Vec3 later) const {
        slots_.prefetch_items(slot_of(lookup_step(soon.x), lookup_step(soon.y), lookup_step(soon.z)));
        slots_.prefetch_offset(slot_of(lookup_step(later.x), lookup_step(later.y), lookup_step(later.z)));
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

/// Heads must match. Tails, which are often guessed, only tell apart bones that share a head.
std::vector<std::uint32_t> twin_bones(std::span<const Bone> bones) {
    const auto middle = [](const Bone& bone) {
        Vec3 sum;
        for (const Segment& segment : bone.segments) sum += segment.tail;
        return sum / static_cast<float>(bone.segments.size());
    };
    std::vector<std::uint32_t> twins(bones.size(), no_twin);
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        const Vec3 head = image_of(bones[bone].head()), tail = image_of(middle(bones[bone]));
        float least = joint_tolerance + bones[bone].length / 2;
        for (std::uint32_t other = 0; other < bones.size(); ++other) {
            const float apart = distance(head, bones[other].head());
            if (apart > joint_tolerance) continue;
            const float gap = apart + distance(tail, middle(bones[other]));
            if (gap < least || (gap == least && other == bone)) {
                least = gap;
                twins[bone] = other;
            }
        }
    }
    return mutual_twins(twins);
}

std::vector<std::uint32_t> twin_points(const Surface& surface) {
    if (!is_symmetric(surface)) return {};
    const std::vector<Vec3>& points = surface.points;
    const HalfTable table(points);
    std::vector<std::uint32_t> twins(points.size(), no_twin);
    parallel_each(points.size(), 8192, [&](std::size_t index) {
        if (!(points[index].x > -point_tolerance)) return;
        if (index + 16 < points.size()) table.prefetch(image_of(points[index + 8]), image_of(points[index + 16]));
        twins[index] = table.nearest(image_of(points[index]));
    });
    for (std::uint32_t index = 0; index < points.size(); ++index) {
        const std::uint32_t twin = twins[index];
        if (twin != no_twin && points[twin].x <= -point_tolerance) twins[twin] = index;
    }
    twins = mutual_twins(twins);

    // A twin that is one by chance, on a mesh that was not made by mirroring, would stand out from its neighbours.
    constexpr float least_twinned = 0.9F;
    std::vector<std::uint32_t> twinned(surface.shells.size());
    for (std::size_t point = 0; point < twins.size(); ++point) {
        if (twins[point] != no_twin) ++twinned[surface.shell_of[point]];
    }
    for (std::size_t point = 0; point < twins.size(); ++point) {
        const std::uint32_t shell = surface.shell_of[point];
        if (twinned[shell] < least_twinned * surface.shells[shell].point_count) twins[point] = no_twin;
    }
    return twins;
}

void even_out(const Mirror& mirror, CoarseWeights& coarse) {
    if (mirror.points.empty()) return;
    const SkinGraph& graph = coarse.graph;
    const std::size_t count = coarse.bones.size();
    const std::vector<float> before = coarse.values;
    parallel_ranges(graph.size(), 512, [&](std::size_t begin, std::size_t end) {
        std::vector<float> image(count);
        for (std::size_t node = begin; node < end; ++node) {
            const std::uint32_t twin = mirror.points[graph.points[node]];
            if (twin == no_twin) continue;
            const auto& [rows, shares] = graph.blends[twin];
            const float *a = &before[rows[0] * count], *b = &before[rows[1] * count], *c = &before[rows[2] * count];
            for (std::size_t bone = 0; bone < count; ++bone) {
                image[bone] = a[bone] * shares[0] + b[bone] * shares[1] + c[bone] * shares[2];
            }
            // Only what both sides give to twinned bones is pooled, which keeps the sum and fades without a step.
            float* row = &coarse.values[node * count];
            float ours = 0, theirs = 0;
            for (std::size_t bone = 0; bone < count; ++bone) {
                if (mirror.bones[bone] == no_twin) continue;
                ours += row[bone];
                theirs += image[bone];
            }
            for (std::size_t bone = 0; bone < count; ++bone) {
                if (mirror.bones[bone] == no_twin) continue;
                row[bone] = row[bone] * (1 - theirs / 2) + image[mirror.bones[bone]] * ours / 2;
            }
        }
    });
}

void copy_across(const Mirror& mirror, const Surface& surface, std::span<const Bone> bones, Weights& weights) {
    if (mirror.points.empty()) return;
    std::vector<std::uint32_t> twin_joint(bones.back().joint + 1, no_twin);
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        if (mirror.bones[bone] != no_twin) twin_joint[bones[bone].joint] = bones[mirror.bones[bone]].joint;
    }
    const std::size_t width = weights.influences;
    parallel_each(mirror.points.size(), 8192, [&](std::size_t point) {
        const std::uint32_t twin = mirror.points[point];
        if (twin == no_twin || surface.points[point].x < point_tolerance || mirror.points[twin] != point) return;
        const std::size_t from = point * width, to = twin * width;
        float shared = 0;
        for (std::size_t slot = from; slot < from + width && weights.values[slot] > 0; ++slot) {
            const std::uint32_t joint = twin_joint[weights.joints[slot]];
            if (joint == no_twin) return;
            for (std::size_t other = to; other < to + width; ++other) {
                if (weights.joints[other] == joint) shared += std::min(weights.values[slot], weights.values[other]);
            }
        }
        if (2 * (1 - shared) > copy_tolerance) return;
        for (std::size_t slot = 0; slot < width; ++slot) {
            const float value = weights.values[from + slot];
            weights.values[to + slot] = value;
            weights.joints[to + slot] =
                value > 0 ? static_cast<std::uint16_t>(twin_joint[weights.joints[from + slot]]) : 0;
        }
    });
}

}  // namespace sinew
