// What `Backend::match_bones` takes and returns. Lengths are in body lengths.
#pragma once

#include <cfloat>
#include <cstdint>
#include <span>

#include "kernels/vec_math.hpp"

namespace sinew {

/// A joint's bone: a segment from its head to each of its tails.
struct JointBone {
    Vec3 head;
    std::uint32_t first_tail = 0, end_tail = 0;
    Vec3 centre;  ///< Of a sphere round its segments.
    float radius = 0;
    int carrier = -1;
    int source = 0;            ///< The joint itself, or for a helper the joint that drives it.
    int enter = 0, leave = 0;  ///< The range of its subtree in depth-first order.
};

struct BoneQuery {
    std::span<const JointBone> joints;
    std::span<const Vec3> tails;
    std::span<const Vec3> normals;              ///< For each point.
    std::span<const std::uint16_t> weighted;    ///< The joints that have skin.
    std::span<const std::uint16_t> unweighted;  ///< Those that should move some, and do not.
};

/// The point of a bone that is closest to a point of the skin.
struct BonePoint {
    int joint = -1;
    Vec3 position;
    float gap = FLT_MAX;
    float cost = FLT_MAX;  ///< The distance, with a penalty if the bone is in front of the surface.
};

/// How one point of the skin lies among the bones.
struct BoneMatch {
    BonePoint nearest;    ///< Of the weighted bones and its dominant one.
    BonePoint anchor;     ///< The nearest bone with significant weight on it, unless another bone is much nearer.
    int unweighted = -1;  ///< An unweighted bone that is much nearer than `nearest`.
    /// A bit for each of its weights whose bone is much farther than `nearest`, and far from it along the skeleton.
    std::uint32_t far_slots = 0;
};

}  // namespace sinew
