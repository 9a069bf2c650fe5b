#include "skinning/pose_relaxation.hpp"

#include <algorithm>
#include <random>

#include "core/rotation.hpp"
#include "core/weight_rows.hpp"
#include "kernels/backend.hpp"
#include "kernels/relax/relaxation.hpp"

namespace sinew {
namespace {

constexpr std::size_t relaxation_rounds = 24;

/// Each joint turns by up to this many degrees about each axis.
constexpr float max_random_turn = 30;

/// A change of 0.1 in a weight costs as much as a strain of 0.1 × √this. Less lets the skin stray from where artists
/// put it.
constexpr float weight_loyalty = 6;

/// Poses × bones.
std::vector<Affine> random_bone_poses(const Skeleton& skeleton, std::span<const Bone> bones) {
    std::minstd_rand generator(1);
    const auto roll = [&] {
        return static_cast<float>(generator()) / static_cast<float>(std::minstd_rand::max()) * 2 - 1;
    };
    std::vector<Affine> poses(relaxation_rounds * Relaxation::poses_per_round * bones.size());
    for (std::size_t index = 0; index < poses.size(); ++index) {
        const Bone& bone = bones[index % bones.size()];
        const Vec3 turn = Vec3{roll(), roll(), roll()} * radians(max_random_turn);
        poses[index] =
            rotation_about_point(rotation_about(normalized(turn), length(turn)), skeleton.joints[bone.joint].position);
        if (bone.parent >= 0) poses[index] = poses[index - index % bones.size() + bone.parent] * poses[index];
    }
    return poses;
}

/// Gives each node's unused slots to the bones of its neighbours, strongest first, so that a blend can widen. Those
/// left over repeat its first bone.
Weights with_neighbouring_bones(const SkinGraph& graph, const Weights& cut) {
    const std::size_t width = cut.influences;
    Weights open = cut;
    WeightRow around;
    for (std::size_t node = 0; node < graph.size(); ++node) {
        around.clear();
        for (const Link link : graph.links[node]) add_row(around, cut, link.node);
        std::ranges::stable_sort(around, std::greater{}, &JointWeight::weight);
        const std::span<std::uint16_t> slots(&open.joints[node * width], width);
        std::size_t used = 1;
        while (used < width && cut.values[node * width + used] > 0) ++used;
        for (const JointWeight entry : around) {
            if (used < width && std::ranges::count(slots.first(used), entry.joint) == 0)
                slots[used++] = static_cast<std::uint16_t>(entry.joint);
        }
        std::ranges::fill(slots.subspan(used), slots[0]);
    }
    return open;
}

}  // namespace

void relax_in_poses(Backend& backend, const Skeleton& skeleton, int influences, CoarseWeights& coarse) {
    const SkinGraph& graph = coarse.graph;
    Relaxation problem;
    problem.positions = graph.positions;
    problem.areas = graph.areas;
    problem.joints = static_cast<std::uint32_t>(coarse.bones.size());
    problem.poses = random_bone_poses(skeleton, coarse.bones);
    problem.loyalty = weight_loyalty;
    problem.starts.push_back(0);
    std::vector<Blend> nodes(graph.size());
    for (std::uint32_t node = 0; node < graph.size(); ++node) {
        nodes[node] = {{node, node, node}, {1, 0, 0}};
        for (const Link link : graph.links[node]) problem.neighbours.push_back(link.node);
        problem.starts.push_back(static_cast<std::uint32_t>(problem.neighbours.size()));
    }
    const Weights cut = backend.strongest(*backend.adopt(coarse.values, problem.joints), nodes, influences);
    problem.weights = with_neighbouring_bones(graph, cut);

    const std::vector<float> relaxed = backend.relax(problem);
    std::ranges::fill(coarse.values, 0.0F);
    for (std::size_t slot = 0; slot < relaxed.size(); ++slot)
        coarse.values[slot / cut.influences * problem.joints + problem.weights.joints[slot]] += relaxed[slot];
}

}  // namespace sinew
