#include "skinning/mirror.hpp"

#include <algorithm>

#include "kernels/parallel.hpp"
#include "skeleton/trace/path.hpp"

namespace sinew {
namespace {

/// In body lengths. Artists often place each side's joints by hand.
constexpr float joint_tolerance = 0.004F;

/// Keeps only the matches that are mutual.
std::vector<std::uint32_t> mutual_matches(const std::vector<std::uint32_t>& matches) {
    std::vector<std::uint32_t> kept(matches.size(), no_mirror);
    for (std::uint32_t index = 0; index < matches.size(); ++index) {
        if (matches[index] != no_mirror && matches[matches[index]] == index) kept[index] = matches[index];
    }
    return kept;
}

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
        const Vec3 head = mirrored(bones[bone].head()), tail = mirrored(middle(bones[bone]));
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

void symmetrise(const Mirror& mirror, CoarseWeights& coarse) {
    if (mirror.bones.empty() || coarse.graph.mirrors.empty()) return;
    const SkinGraph& graph = coarse.graph;
    const std::size_t count = coarse.bones.size();
    const std::vector<float> before = coarse.values;
    parallel_ranges(graph.size(), 512, [&](std::size_t begin, std::size_t end) {
        std::vector<float> image(count);
        for (std::size_t node = begin; node < end; ++node) {
            const std::uint32_t match = graph.mirrors[graph.points[node]];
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

}  // namespace sinew
