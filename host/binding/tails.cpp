#include "tails.hpp"

#include <algorithm>
#include <cmath>

#include "parallel.hpp"

namespace sinew {
namespace {

constexpr int ray_count = 96;

/// A tail lies this many times as far from its head as the centre of its flesh does: short of the skin.
constexpr float tail_reach = 1.4F;

/// A joint with several children runs to their middle, and this share of the way to each one at the side.
constexpr float branch_share = 0.3F;

/// A child this near the mirror plane, in body lengths, carries on the spine.
constexpr float spine_width = 0.005F;

/// The centre of the solid that a joint can see ahead of it, and that is nearer to it than to other bones.
Vec3 centre_of_flesh(const Volume& volume, std::span<const Bone> bones, std::size_t index, Vec3 ahead) {
    const Vec3 head = bones[index].head();
    std::vector<Vec3> walls;  // A point p from the head is behind a wall w if p · w > 1.
    for (std::size_t other = 0; other < bones.size(); ++other) {
        const bool child = bones[other].parent == static_cast<int>(index);
        if (other == index || (child && bones[other].ends_limb)) continue;  // Eyes and ears do not bound a head.
        const Vec3 way = bones[other].nearest(head) - head;
        if (length(way) > least_distance) walls.push_back(way * ((child ? 1 : 2) / squared_length(way)));
    }
    const float step = volume.grid.spacing;
    Vec3 moment;
    float bulk = 0;
    for (int ray = 0; ray < ray_count; ++ray) {
        // A Fibonacci spiral over the half sphere x > 0 and its image, so that twin joints get twin tails.
        const int turn = ray / 2;
        const float x = (static_cast<float>(turn) + 0.5F) * 2 / ray_count, angle = 2.399963F * static_cast<float>(turn);
        const float radius = std::sqrt(1 - x * x);
        const Vec3 way{ray % 2 == 0 ? x : -x, radius * std::cos(angle), radius * std::sin(angle)};
        if (dot(way, ahead) < 0) continue;
        float nearness = 1;
        for (const Vec3 wall : walls) nearness = std::max(nearness, dot(wall, way));
        float reach = step / 2;
        while (reach * nearness < 1 && volume.voxel_holding(head + way * (reach + step / 2)) != no_voxel) reach += step;
        reach = std::min(reach, 1 / nearness);
        const float cone = reach * reach * reach;
        bulk += cone;
        moment += way * (cone * 0.75F * reach);
    }
    return head + moment / bulk;
}

}  // namespace

void guess_tails(const Skeleton& skeleton, const Volume& volume, std::span<Bone> bones) {
    const Lists<std::uint32_t> children = children_of(skeleton);
    const std::vector<Bone> plain(bones.begin(), bones.end());
    parallel_each(bones.size(), 16, [&](std::size_t index) {
        Bone& bone = bones[index];
        const Joint& joint = skeleton.joints[bone.joint];
        const std::size_t child_count = children[bone.joint].size();
        if (joint.tip || child_count == 1) return;
        const Vec3 head = joint.position;
        Vec3 middle;
        for (Segment& segment : bone.segments) {
            middle += segment.tail / static_cast<float>(bone.segments.size());
            if (std::abs(segment.tail.x) > spine_width) segment.tail = lerp(head, segment.tail, branch_share);
        }
        bone.segments.insert(bone.segments.begin(), {head, middle});
        if (child_count == 0) bone.segments.clear();

        // Children that end at once are features, such as a head's eyes and jaw, and say little of where its flesh is.
        const auto features = static_cast<std::size_t>(
            std::ranges::count_if(children[bone.joint], [&](std::uint32_t child) { return children[child].empty(); }));
        if (child_count == 0 || 2 * features > child_count) {
            const Vec3 ahead = joint.parent < 0 ? Vec3{} : head - skeleton.joints[joint.parent].position;
            const Vec3 centre = centre_of_flesh(volume, plain, index, ahead);
            bone.segments.insert(bone.segments.begin(), {head, lerp(head, centre, tail_reach)});
        }
        bone.length = 0;
        for (const Segment& segment : bone.segments) bone.length = std::max(bone.length, distance(head, segment.tail));
    });
}

}  // namespace sinew
