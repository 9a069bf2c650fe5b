#include "skinning/methods/bone_shapes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/features/series.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

/// A bone this near the mirror plane, in body lengths, is on the midline.
constexpr float midline_width = 0.005F;

/// Added to lengths before they are compared, in body lengths.
constexpr float negligible_length = 0.005F;

/// The last traits are 1 for the group that the joint's role is in. Training hides them for half of the rigs.
constexpr std::array<BodyParts, 8> role_groups{{
    {BodyPart::hips, BodyPart::spine},
    {BodyPart::neck},
    {BodyPart::head},
    {BodyPart::clavicle},
    {BodyPart::upper_arm, BodyPart::thigh},
    {BodyPart::forearm, BodyPart::shin},
    {BodyPart::hand, BodyPart::paw, BodyPart::foot},
    {BodyPart::thumb, BodyPart::index, BodyPart::middle, BodyPart::ring, BodyPart::little, BodyPart::toe},
}};

float length_ratio(float value, float reference) {
    return features::log_ratio(value + negligible_length, reference + negligible_length, 3);
}

BoneSegment segment_shape(const Volume& volume, const Segment& segment) {
    BoneSegment shape{segment.head, segment.tail, normalized(segment.tail - segment.head)};
    for (int k = 0; k < BoneSegment::depth_samples; ++k) {
        const float along = static_cast<float>(k) / (BoneSegment::depth_samples - 1);
        shape.depths[k] = volume.depth_at(lerp(segment.head, segment.tail, along));
    }
    return shape;
}

/// The direction in which the skeleton arrives at a bone's head.
Vec3 incoming_direction(std::span<const Bone> bones, const Bone& bone) {
    const Segment& last = (bone.parent < 0 ? bone : bones[bone.parent]).segments.front();
    return normalized((distance(last.head, bone.head()) > negligible_length ? bone.head() : last.tail) - last.head);
}

/// Each bone's place in the tree. Returns the total length of each subtree.
std::vector<float> rank_bones(std::span<const Bone> bones, std::span<BoneShape> shapes) {
    std::vector<float> lengths(bones.size());
    for (std::size_t index = bones.size(); index-- > 0;) {
        lengths[index] += bones[index].length;
        if (bones[index].parent < 0) continue;
        lengths[bones[index].parent] += lengths[index];
        shapes[bones[index].parent].subtree_size += shapes[index].subtree_size;
    }
    std::vector<std::uint32_t> next_rank(bones.size() + 1);  // Below each bone, after one for the roots.
    for (std::size_t index = 0; index < bones.size(); ++index) {
        std::uint32_t& next = next_rank[bones[index].parent + 1];
        shapes[index].rank = next;
        next_rank[index + 1] = next + 1;
        next += shapes[index].subtree_size;
    }
    return lengths;
}

}  // namespace

void describe_bones(const Surface& surface, const Volume& volume, const Skeleton& skeleton, std::span<const Bone> bones,
                    SourceQuery& query) {
    constexpr int middle = BoneSegment::depth_samples / 2, last = BoneSegment::depth_samples - 1;
    constexpr float own_axis_bias = 1.1F;  // Above 1, so that a bone that doubles back still has a plane at its head.
    query.bones.resize(bones.size());
    const std::vector<float> subtree_lengths = rank_bones(bones, query.bones);
    std::vector<int> child_counts(bones.size() + 1);
    for (const Bone& bone : bones) ++child_counts[bone.parent + 1];

    for (std::size_t index = 0; index < bones.size(); ++index) {
        const Bone& bone = bones[index];
        BoneShape& shape = query.bones[index];
        shape.first_segment = static_cast<std::uint32_t>(query.segments.size());
        shape.segment_count = static_cast<std::uint32_t>(bone.segments.size());
        for (const Segment& segment : bone.segments) query.segments.push_back(segment_shape(volume, segment));
        const BoneSegment& own = query.segments[shape.first_segment];
        const Vec3 incoming = incoming_direction(bones, bone);
        shape.length = bone.length;
        shape.head_normal = normalized(incoming + own.axis * own_axis_bias);
        shape.tail_normal = own.axis;
        const float x = (own.head.x + own.tail.x) / 2;
        const bool central = is_symmetric(surface) && std::abs(x) < midline_width;
        if (is_symmetric(surface) && !central) shape.side = std::copysign(1.0F, x);

        float detachment = 0, parent_depth = own.depths[middle];
        if (bone.parent >= 0) {
            shape.parent = static_cast<std::uint32_t>(bone.parent);
            const BoneSegment& above = query.segments[query.bones[bone.parent].first_segment];
            detachment = distance(own.head, bones[bone.parent].nearest(own.head));
            parent_depth = above.depths[middle];
            if (child_counts[bone.parent + 1] == 1 && distance(own.head, above.tail) < negligible_length)
                query.bones[bone.parent].tail_normal = shape.head_normal;
        }
        const auto flag = [](bool holds) { return holds ? 1.0F : 0.0F; };
        const std::array<float, bone_trait_count - role_groups.size()> traits{
            length_ratio(bone.length, 2 * typical_radius),
            length_ratio(subtree_lengths[index], 8 * typical_radius),
            length_ratio(own.depths[0], own.depths[middle]),
            length_ratio(own.depths[last], own.depths[middle]),
            length_ratio(parent_depth, own.depths[middle]),
            detachment / (detachment + own.depths[0] + negligible_length),
            dot(incoming, own.axis),
            flag(child_counts[index + 1] == 0),
            flag(child_counts[index + 1] > 1),
            flag(child_counts[bone.parent + 1] > 1),
            flag(bone.parent < 0),
            flag(central)};
        const BodyPart part = role_of(skeleton.joints[bone.joint]).part;
        std::ranges::transform(role_groups, std::ranges::copy(traits, shape.traits).out,
                               [&](const BodyParts& group) { return flag(group.contains(part)); });
    }
}

}  // namespace sinew
