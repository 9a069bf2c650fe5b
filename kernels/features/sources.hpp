// What `Backend::weight_sources` takes and returns. Lengths are in body lengths.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/arguments.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {

/// The most bones that may heat one node.
inline constexpr std::size_t max_candidates = 6;

/// A typical limb's radius. It only centres logarithms and heats.
inline constexpr float typical_radius = 0.04F;

inline constexpr std::uint32_t no_bone = 0xFFFFFFFF;

/// The features that depend on the bone alone, which the host computes.
inline constexpr std::size_t bone_trait_count = 20;

struct BoneSegment {
    static constexpr int depth_samples = 5;

    Vec3 head, tail;
    Vec3 axis;                         ///< A unit vector, or zero.
    float depths[depth_samples] = {};  ///< Of the solid, evenly spaced from head to tail.
};

struct BoneShape {
    std::uint32_t first_segment = 0, segment_count = 0;
    std::uint32_t parent = no_bone;
    std::uint32_t rank = 0, subtree_size = 1;  ///< In depth-first order, its subtree has the ranks from its own onward.
    Vec3 head_normal, tail_normal;             ///< Of the planes that halve the bends at the first segment's ends.
    float length = 0;
    float side = 0;  ///< The sign of x on a symmetric body, or 0 on its midline and on any other body.
    float traits[bone_trait_count] = {};
};

struct ShellShape {
    Vec3 low, high;
    float area = 0;                ///< Of its nodes.
    float edge_length = 0;         ///< On the full surface.
    std::uint32_t bone = no_bone;  ///< If given, no other bone and no other shell acts on it.
};

struct SourceQuery {
    std::vector<std::uint32_t> shell_of, voxels;  ///< For each node of the graph.
    std::vector<ShellShape> shells;

    std::vector<BoneShape> bones;
    std::vector<BoneSegment> segments;
    std::vector<Seed> seeds;  ///< Of the paths from each bone.

    std::vector<float> network;  ///< In the order of weight_network.hpp.
    float blend = 1;             ///< A factor on the width of every blend.
    bool keep_features = false;
};

/// What acts on one node in the diffusion.
struct NodeSources {
    std::uint32_t count = 0;  ///< Of its candidates: at least 1.
    std::uint32_t bones[max_candidates] = {};
    float heats[max_candidates] = {};  ///< Integrated over the node's area.
    float rigid_threshold = 0;         ///< The mean weight of one bone at which this node would have its shell rigid.
    float stiffness = 0;               ///< Of a spring to `anchor`, the nearest point of another shell. 0 for none.
    Blend anchor;
};

struct WeightSources {
    std::vector<NodeSources> nodes;
    std::vector<float> features;  ///< If asked for: nodes × `max_candidates` × `feature_count`.
    std::vector<float> diffused;  ///< nodes × bones: the solution of the nodes' `diffusion_system`.
};

}  // namespace sinew
